#include "result_files.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <map>
#include <random>

#include <quarkos/base/require.hpp>

#include "../program/numbers.hpp"

namespace quarkos::cli {

namespace fs = std::filesystem;

std::vector<std::string> configurations_of_run(const fs::path& folder, int warmup) {
  std::map<int, std::string> by_trajectory;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const auto parts = program::split(entry.path().filename(), ".");
    if (parts.size() != 3 || parts[0] != "config") continue;
    const auto number = program::split_numbers<int>(parts[1], "");
    if (number.empty() || number[0] <= warmup) continue;
    std::string& path = by_trajectory[number[0]];  // a run may have saved one in two formats
    path = std::max(path, entry.path().string());
  }
  require(!by_trajectory.empty(), folder.string(),
          " has no saved configuration after its warm-up of ", warmup, " trajectories");
  std::vector<std::string> paths;
  paths.reserve(by_trajectory.size());
  for (const auto& [number, path] : by_trajectory) paths.push_back(path);
  return paths;
}

std::string result_name(const fs::path& gauge_file, const std::string& command) {
  // Every format has its checksum at one of the ends, beside some hundred links.
  const auto size = static_cast<std::streamsize>(fs::file_size(gauge_file));
  std::vector<unsigned char> bytes(std::min<std::streamsize>(size, 1 << 16));
  std::ifstream file(gauge_file, std::ios::binary);
  uLong digest = 0;
  for (const std::streamsize start : {std::streamsize{0}, size - std::ssize(bytes)}) {
    file.seekg(start).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    digest = crc32_z(digest, bytes.data(), bytes.size());
  }
  require(file.good(), gauge_file.string(), ": cannot read the file");
  return concatenate(gauge_file.filename().string(), '.', std::hex, std::setfill('0'), std::setw(8),
                     digest, '.', command, ".json");
}

std::string text_in(const fs::path& path) { return concatenate(std::ifstream(path).rdbuf()); }

void keep_text(const fs::path& path, const std::string& text) {
  const fs::path partial = concatenate(path.string(), '.', std::random_device{}(), ".tmp");
  std::ofstream file(partial);
  file << text;
  file.close();
  if (file) return fs::rename(partial, path);
  const std::string cause = std::strerror(errno);
  fs::remove(partial);
  throw Error("cannot write " + path.string() + " (" + cause + ')');
}

}  // namespace quarkos::cli
