#include "core/tuning_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>
#include <thread>

#include <quarkos/core/error.hpp>

#include "core/clock.hpp"
#include "core/pending_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

/// A job that is suspended while it holds the lock must not stop the others.
constexpr double patience_seconds = 10;

void check(bool succeeded, const char* action, const fs::path& path) {
  if (succeeded) return;
  const std::error_code cause(errno, std::generic_category());
  fail("tuning cache ", path, ": cannot ", action, " (", cause.message(),
       "); name a writable file in a folder that exists and is writable");
}

/// Closing it also gives up its lock.
class OpenFile {
 public:
  OpenFile(const fs::path& path, bool to_write)
      : m_path(path),
        m_descriptor(
            open(path.c_str(), (to_write ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC, 0666)) {
    check(m_descriptor >= 0, "open it", m_path);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(m_descriptor); }

  struct stat status() const {
    struct stat result {};
    check(fstat(m_descriptor, &result) == 0, "inspect it", m_path);
    return result;
  }

  /// False if another process holds the lock, or has replaced the file since it was opened. A file
  /// system without locks can lose an entry, but still damages no file.
  bool try_lock() const {
    if (flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    struct stat named {};
    return stat(m_path.c_str(), &named) == 0 && named.st_ino == status().st_ino;
  }

  std::string read_cache() const {
    std::string text(std::min<std::size_t>(status().st_size, max_tuning_cache_bytes), '\0');
    for (std::size_t done = 0; done < text.size();) {
      const ssize_t count = read(m_descriptor, text.data() + done, text.size() - done);
      check(count >= 0, "read it", m_path);
      if (count == 0) text.resize(done);
      done += count;
    }
    require(is_tuning_cache(text), "tuning cache ", m_path,
            ": the file holds something else, which would be lost; name another, or delete it");
    return text;
  }

  void write_to_disk(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t count = write(m_descriptor, text.data(), text.size());
      check(count > 0, "write it", m_path);
      text.remove_prefix(count);
    }
    check(fsync(m_descriptor) == 0, "write it", m_path);
  }

 private:
  fs::path m_path;
  int m_descriptor;
};

void replace(const fs::path& path, const std::string& text) {
  PendingFile pending(path, static_cast<std::int64_t>(text.size()));
  OpenFile(pending.path(), true).write_to_disk(text);
  pending.commit();
}

}  // namespace

TuningFile::TuningFile(const fs::path& path) {
  std::error_code unknown;
  const fs::file_status status = fs::status(path, unknown);
  require(!fs::exists(status) || fs::is_regular_file(status), "tuning cache ", path,
          ": this is not a regular file; name another");
  const bool empty = OpenFile(path, !fs::exists(status)).read_cache().empty();
  m_path = fs::canonical(path);  // a rename must not replace a link, nor follow a later chdir
  m_writable = access(m_path.c_str(), W_OK) == 0 && access(m_path.parent_path().c_str(), W_OK) == 0;
  if (empty) merge({});
}

std::string TuningFile::text() const { return OpenFile(m_path, false).read_cache(); }

void TuningFile::merge(const TuningCache& entries, bool wait) const {
  if (!m_writable) return;
  for (const auto start = Clock::now();;) {
    if (const OpenFile file(m_path, true); file.try_lock()) {
      const std::string found = file.read_cache();
      if (has_newer_format(found)) return;
      TuningCache merged = entries;
      merged.merge(parse_tuning_cache(found));
      std::string text = tuning_cache_text(merged);
      if (text.size() > max_tuning_cache_bytes) text = tuning_cache_text(entries);
      replace(m_path, text);
      return;
    }
    require(wait && seconds_since(start) < patience_seconds, "tuning cache ", m_path,
            ": another process keeps it locked; name another file");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace quarkos::detail
