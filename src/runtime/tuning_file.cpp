#include "runtime/tuning_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <system_error>
#include <thread>

#include <quarkos/base/error.hpp>

#include "runtime/clock.hpp"
#include "runtime/open_file.hpp"
#include "runtime/pending_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

/// A job that is suspended while it holds the lock must not stop the others.
constexpr double patience_seconds = 10;

/// Runs `work`, and puts the file before the text of its Error.
template <class Work>
auto on_cache(const fs::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail("tuning cache ", path, ": ", error.what());
  }
}

/// False if another process holds the lock, or has replaced the file since it was opened. A file
/// system without locks can lose an entry, but still damages no file. Closing gives the lock up.
bool try_lock(const OpenFile& file, const fs::path& path) {
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  struct stat named {};
  return stat(path.c_str(), &named) == 0 && named.st_ino == file.status().st_ino;
}

std::string read_cache(const OpenFile& file) {
  std::string text(std::min<std::size_t>(file.status().st_size, max_tuning_cache_bytes), '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  require(is_tuning_cache(text),
          "the file holds something else, which would be lost; name another, or delete it");
  return text;
}

void replace(const fs::path& path, const std::string& text) {
  require_within_size_limit(std::ssize(text));
  PendingFile pending{Destination(path)};
  OpenFile file(pending.path(), O_WRONLY);
  file.write(0, std::as_bytes(std::span(text)));
  file.flush_and_close();
  pending.prepare();
  pending.commit();
  pending.flush_folder();
}

}  // namespace

TuningFile::TuningFile(const fs::path& path) {
  const bool empty = on_cache(path, [&] {
    std::error_code unknown;
    const fs::file_status status = fs::status(path, unknown);
    require(!fs::exists(status) || fs::is_regular_file(status),
            "this is not a regular file; name another");
    return read_cache(OpenFile(path, fs::exists(status) ? O_RDONLY : O_RDWR | O_CREAT)).empty();
  });
  m_path = fs::canonical(path);  // a later chdir must not move it
  m_writable = access(m_path.c_str(), W_OK) == 0 && access(m_path.parent_path().c_str(), W_OK) == 0;
  if (empty) merge({});
}

std::string TuningFile::text() const {
  return on_cache(m_path, [&] { return read_cache(OpenFile(m_path, O_RDONLY)); });
}

void TuningFile::merge(const TuningCache& entries, bool wait) const {
  if (!m_writable) return;
  on_cache(m_path, [&] {
    for (const auto start = Clock::now();;) {
      if (const OpenFile file(m_path, O_RDWR | O_CREAT); try_lock(file, m_path)) {
        const std::string found = read_cache(file);
        if (has_newer_format(found)) return;
        TuningCache merged = entries;
        merged.merge(parse_tuning_cache(found));
        std::string text = tuning_cache_text(merged);
        if (text.size() > max_tuning_cache_bytes) text = tuning_cache_text(entries);
        replace(m_path, text);
        return;
      }
      require(wait && seconds_since(start) < patience_seconds,
              "another process keeps it locked; name another file");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
}

}  // namespace quarkos::detail
