#pragma once

#include <cstdint>
#include <filesystem>

namespace quarkos::detail {

/// An empty file under a temporary name beside `target`. It takes the target's place on commit(),
/// and is removed otherwise.
class PendingFile {
 public:
  /// Refuses a target that is not a writable regular file, and a disk without room for `bytes`.
  PendingFile(const std::filesystem::path& target, std::int64_t bytes);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return m_temporary; }

  void commit();

 private:
  std::filesystem::path m_target;
  std::filesystem::path m_temporary;
};

}  // namespace quarkos::detail
