#pragma once

#include <filesystem>
#include <string>

#include "core/tuning_cache.hpp"

namespace quarkos::detail {

/// A tuning cache on disk, which any number of processes may share. Failures are Errors.
class TuningFile {
 public:
  /// Makes the file if there is none. Refuses one that it could not replace, or that is no cache.
  explicit TuningFile(const std::string& path);

  std::string text() const;

  /// Replaces the file, in one step and under a lock, by one that also has these entries.
  void merge(const TuningCache& entries) const;

 private:
  std::filesystem::path m_path;
};

}  // namespace quarkos::detail
