#include <quarkos/core/context.hpp>

#include "core/ledger.hpp"
#include "core/tuner.hpp"

namespace quarkos {

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options)
    : m_ledger(std::make_unique<detail::Ledger>(options.profile)),
      m_tuner(std::make_unique<detail::Tuner>(options, *m_ledger)) {}

Context::~Context() = default;

Work Context::work() const { return m_ledger->work(); }
void Context::declare(const Work& work) { m_ledger->declare(work); }

std::vector<KernelProfile> Context::profile() const {
  detail::require(m_ledger->profiles(),
                  "Context::profile: no kernel was timed; make the context with .profile = true");
  return m_ledger->profile();
}

void Context::reset_profile() { m_ledger->reset_profile(); }
double Context::tuning_seconds() const { return m_tuner->seconds(); }

}  // namespace quarkos
