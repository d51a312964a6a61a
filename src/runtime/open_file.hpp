#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace quarkos::detail {

/// The system's words for errno.
std::string last_system_error();

/// A file descriptor, with positioned reads and writes that move all their bytes or throw.
class OpenFile {
 public:
  /// With the flags of open(2).
  OpenFile(const std::filesystem::path& path, int flags);
  explicit OpenFile(int descriptor) : m_descriptor(descriptor) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  int descriptor() const { return m_descriptor; }
  struct stat status() const;

  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;

  /// Waits until what was written is on the disk. Some file systems report a full one only here.
  void flush_and_close();

 private:
  int m_descriptor;
};

}  // namespace quarkos::detail
