#include <quarkos/runtime/context.hpp>

#include <algorithm>

#include <quarkos/runtime/detail/scratch.hpp>

#include "runtime/ledger.hpp"
#include "runtime/tuner.hpp"

namespace quarkos {

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options)
    : m_ledger(std::make_unique<detail::Ledger>(options.profile)),
      m_tuner(std::make_unique<detail::Tuner>(options, *m_ledger)) {}

Context::~Context() = default;

Work Context::work() const {
  const std::scoped_lock lock(m_ledger->mutex);
  return m_ledger->total;
}

void Context::declare(const Work& work) { m_ledger->declare(work); }

std::vector<KernelProfile> Context::profile() const {
  detail::require(m_ledger->profiles,
                  "Context::profile: no kernel was timed; make the context with .profile = true");
  const std::scoped_lock lock(m_ledger->mutex);
  std::vector<KernelProfile> kernels;
  for (const auto& named : m_ledger->kernels) kernels.push_back(named.second);
  std::ranges::stable_sort(kernels, std::greater{}, &KernelProfile::seconds);
  return kernels;
}

void Context::reset_profile() {
  const std::scoped_lock lock(m_ledger->mutex);
  m_ledger->kernels.clear();
}

double Context::tuning_seconds() const { return m_tuner->seconds(); }

std::size_t Context::scratch_bytes() const {
  const std::scoped_lock lock(m_mutex);
  std::size_t bytes = 0;
  for (const auto& entry : m_arenas) {
    if (const auto held = entry.second.lock()) bytes += held->size();
  }
  return bytes;
}

std::shared_ptr<detail::Arena> Context::arena(std::uint32_t instance_number) {
  const std::scoped_lock lock(m_mutex);
  auto held = m_arenas[instance_number].lock();
  if (!held) m_arenas[instance_number] = held = std::make_shared<detail::Arena>();
  return held;
}

}  // namespace quarkos
