#include <quarkos/runtime/detail/launch.hpp>

#include "runtime/clock.hpp"
#include "runtime/ledger.hpp"

namespace quarkos::detail {

Parameters TeamLimits::parameters() const {
  Parameter bounds{"resident_threads", {usual}};
  Parameter sizes{"team_size", {usual == 0 ? 1 : usual_team_size}};
  if (other != usual) bounds.candidates.push_back(other);
  for (int size = 2 * warp_size; size <= std::max(usual, other); size += warp_size) {
    if (size != usual_team_size && (usual % size == 0 || other % size == 0))
      sizes.candidates.push_back(size);
  }
  return {bounds, sizes};
}

bool Ledger::declare(const Work& work) {
  const std::scoped_lock lock(mutex);
  if (threads_in_trials.contains(std::this_thread::get_id())) return false;
  total = {total.flops + work.flops, total.bytes + work.bytes};
  return true;
}

LaunchRecord::LaunchRecord(const Instance& instance, Context& context, const Work& work)
    : m_instance(instance), m_work(work) {
  Ledger& ledger = ledger_of(context);
  if (!ledger.declare(work) || !ledger.profiles) return;
  m_profile = &ledger;
  m_instance.fence();
  m_start = Clock::now();
}

void LaunchRecord::finish(const char* name) const {
  if (m_profile == nullptr) return;
  m_instance.fence();
  const double seconds = seconds_since(m_start);
  const std::scoped_lock lock(m_profile->mutex);
  auto found = m_profile->kernels.find(name);  // which allocates no key
  if (found == m_profile->kernels.end())
    found = m_profile->kernels.emplace(name, KernelProfile{name}).first;
  KernelProfile& kernel = found->second;
  ++kernel.calls;
  kernel.seconds += seconds;
  kernel.work = {kernel.work.flops + m_work.flops, kernel.work.bytes + m_work.bytes};
}

}  // namespace quarkos::detail
