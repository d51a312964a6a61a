#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include <quarkos/runtime/context.hpp>

namespace quarkos::detail {

/// A context's counts of work and time. Threads may share it.
class Ledger {
 public:
  /// While it lives, the launches of its thread are not counted.
  class Pause {
   public:
    explicit Pause(Ledger& ledger);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Ledger& m_ledger;
  };

  explicit Ledger(bool profiles) : m_profiles(profiles) {}

  bool profiles() const { return m_profiles; }

  /// False during a Pause, when it adds nothing.
  bool declare(const Work& work);
  Work work() const;

  void add_call(const char* name, const Work& work, double seconds);
  std::vector<KernelProfile> profile() const;
  void reset_profile();

 private:
  bool m_profiles;
  mutable std::mutex m_mutex;
  std::multiset<std::thread::id> m_paused;
  Work m_work;
  std::map<std::string, KernelProfile, std::less<>> m_kernels;
};

}  // namespace quarkos::detail
