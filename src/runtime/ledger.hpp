#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include <quarkos/runtime/context.hpp>

namespace quarkos::detail {

/// A context's counts of work and time. Threads may share it, under its mutex.
class Ledger {
 public:
  explicit Ledger(bool with_profile) : profiles(with_profile) {}

  /// False for a thread in a trial, whose launches are not counted.
  bool declare(const Work& work);

  const bool profiles;
  std::mutex mutex;
  std::multiset<std::thread::id> threads_in_trials;
  Work total;
  std::map<std::string, KernelProfile, std::less<>> kernels;
};

}  // namespace quarkos::detail
