#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace quarkos {
namespace detail {
class Arena;
class Ledger;
class Tuner;
}  // namespace detail

/// Arithmetic and memory traffic. Bytes count each input read once and each output written once.
struct Work {
  double flops = 0;
  double bytes = 0;
};

struct ContextOptions {
  /// Whether a kernel's first call tries several launch shapes. The same on all ranks.
  bool tuning = true;
  /// A file that keeps the choices for later runs, or empty for none. Unused without `tuning`.
  std::filesystem::path tuning_cache = {};
  /// Whether to time each kernel, which fences its instance before and after it.
  bool profile = false;
};

/// This rank's launches of the kernels of one name.
struct KernelProfile {
  std::string name;
  std::int64_t calls = 0;
  double seconds = 0;
  Work work = {};

  double flops_per_second() const { return seconds > 0 ? work.flops / seconds : 0; }
  double bytes_per_second() const { return seconds > 0 ? work.bytes / seconds : 0; }
};

/// What lattices share about the kernels that run on them: the tuner's choices, counts that leave
/// out its trials, and the scratch memory of their plans.
class Context {
 public:
  Context();
  explicit Context(const ContextOptions& options);
  ~Context();

  /// The sum of what this rank's kernels have declared so far.
  Work work() const;
  /// Adds to that sum, as for a kernel of the application's.
  void declare(const Work& work);

  /// The kernels since the last reset, the longest first. Needs the option `profile`.
  std::vector<KernelProfile> profile() const;
  void reset_profile();

  /// The time that this rank has spent on trials and on saving their results.
  double tuning_seconds() const;

  /// The scratch that this rank's plans share. It is freed with the last plan that uses it.
  std::size_t scratch_bytes() const;

  // Not part of the stable interface.
  friend detail::Ledger& ledger_of(Context& context) { return *context.m_ledger; }
  friend detail::Tuner& tuner_of(Context& context) { return *context.m_tuner; }
  std::shared_ptr<detail::Arena> arena(std::uint32_t instance_number);

 private:
  std::unique_ptr<detail::Ledger> m_ledger;
  std::unique_ptr<detail::Tuner> m_tuner;
  mutable std::mutex m_mutex;
  std::map<std::uint32_t, std::weak_ptr<detail::Arena>> m_arenas;
};

}  // namespace quarkos
