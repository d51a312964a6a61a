#include "kept_results.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <random>

#include <quarkos/base/require.hpp>

namespace quarkos::cli {
namespace {

namespace fs = std::filesystem;

/// Null unless the file is there and whole.
Json result_in(const fs::path& path) {
  const Json result = Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  return result.contains("settings") ? result : Json();
}

/// Every format has its checksum at one of the ends, beside some hundred links.
uLong digest_of(const fs::path& gauge_file) {
  const auto size = static_cast<std::streamsize>(fs::file_size(gauge_file));
  std::vector<unsigned char> bytes(std::min<std::streamsize>(size, 1 << 16));
  std::ifstream file(gauge_file, std::ios::binary);
  uLong digest = 0;
  for (const std::streamsize start : {std::streamsize{0}, size - std::ssize(bytes)}) {
    file.seekg(start).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    digest = crc32_z(digest, bytes.data(), bytes.size());
  }
  require(file.good(), gauge_file.string(), ": cannot read the file");
  return digest;
}

void write_whole(const fs::path& path, const std::string& text) {
  const fs::path partial = concatenate(path.string(), '.', std::random_device{}(), ".tmp");
  std::ofstream file(partial);
  file << text;
  file.close();
  if (file) return fs::rename(partial, path);
  const std::string cause = std::strerror(errno);
  fs::remove(partial);
  throw Error("cannot write " + path.string() + " (" + cause + ')');
}

}  // namespace

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

KeptResults::KeptResults(fs::path folder, const std::string& command, const Json& settings)
    : m_folder(std::move(folder)), m_ending('.' + command + ".json"), m_settings(settings) {
  std::error_code error;
  fs::create_directories(m_folder, error);
  require(!error, "cannot make the folder ", m_folder.string(), " (", error.message(), ')');
  for (const fs::path& path : paths()) {
    Json kept = result_in(path);
    if (kept.is_null()) continue;
    Json keys = kept["settings"];
    keys.update(settings);
    std::string changes;
    for (const auto& item : keys.items()) {
      const Json before = kept["settings"].value(item.key(), Json());
      const Json now = settings.value(item.key(), Json());
      if (before != now)
        changes += concatenate(item.key(), ' ', text_of(before), ", not ", text_of(now), "; ");
    }
    require(changes.empty(), path.string(), " has ", changes, "name another --out");
  }
}

fs::path KeptResults::path_for(const fs::path& gauge_file) const {
  return m_folder / concatenate(gauge_file.filename().string(), '.', std::hex, std::setfill('0'),
                                std::setw(8), digest_of(gauge_file), m_ending);
}

Json KeptResults::find(const fs::path& gauge_file) const {
  std::error_code unreadable;
  if (!fs::is_regular_file(gauge_file, unreadable)) return {};
  const Json result = result_in(path_for(gauge_file));
  return !result.is_null() && result["settings"] == m_settings ? result : Json();
}

void KeptResults::keep(const fs::path& gauge_file, Json result) const {
  const fs::path own = path_for(gauge_file);
  result["path"] = fs::weakly_canonical(gauge_file).string();
  result["settings"] = m_settings;
  write_whole(own, text_of(result) + '\n');
  for (const fs::path& path : paths()) {
    if (path == own || !path.filename().string().starts_with(gauge_file.filename().string() + '.'))
      continue;
    if (result_in(path)["path"] == result["path"]) fs::rename(path, path.string() + ".replaced");
  }
}

std::vector<fs::path> KeptResults::paths() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(m_folder)) {
    if (entry.path().string().ends_with(m_ending)) found.push_back(entry.path());
  }
  return found;
}

}  // namespace quarkos::cli
