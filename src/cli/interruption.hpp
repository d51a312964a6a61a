#pragma once

#include <quarkos/io/output_group.hpp>

namespace quarkos::cli {

/// While it lives, a signal that ends the process removes the group's temporary files first. There
/// can be one at a time.
class InterruptionGuard {
 public:
  explicit InterruptionGuard(OutputGroup& group);
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
  ~InterruptionGuard();

  /// Commits the group. From here on a signal waits for the guard's end, so that it cannot come
  /// between two files.
  void commit();

 private:
  OutputGroup& m_group;
  bool m_is_holding = false;
};

}  // namespace quarkos::cli
