#pragma once

#include <filesystem>
#include <string>

#include "runtime/tuning_cache.hpp"

namespace quarkos::detail {

/// A tuning cache on disk, which any number of processes may share. Failures are Errors.
class TuningFile {
 public:
  /// Makes the file if there is none. Refuses one that is no cache.
  explicit TuningFile(const std::filesystem::path& path);

  std::string text() const;

  /// Replaces the file, in one step and under a lock, by one that also has these entries. A file
  /// that is read-only or of a newer format stays as it is. Without `wait`, a held lock is an
  /// Error.
  void merge(const TuningCache& entries, bool wait = true) const;

 private:
  std::filesystem::path m_path;
  bool m_writable = true;
};

}  // namespace quarkos::detail
