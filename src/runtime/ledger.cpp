#include "runtime/ledger.hpp"

#include <algorithm>

namespace quarkos::detail {
namespace {

void add(Work& total, const Work& work) {
  total.flops += work.flops;
  total.bytes += work.bytes;
}

}  // namespace

Ledger::Pause::Pause(Ledger& ledger) : m_ledger(ledger) {
  const std::lock_guard lock(m_ledger.m_mutex);
  m_ledger.m_paused.insert(std::this_thread::get_id());
}

Ledger::Pause::~Pause() {
  const std::lock_guard lock(m_ledger.m_mutex);
  m_ledger.m_paused.erase(m_ledger.m_paused.find(std::this_thread::get_id()));
}

bool Ledger::declare(const Work& work) {
  const std::lock_guard lock(m_mutex);
  if (m_paused.contains(std::this_thread::get_id())) return false;
  add(m_work, work);
  return true;
}

Work Ledger::work() const {
  const std::lock_guard lock(m_mutex);
  return m_work;
}

void Ledger::add_call(const char* name, const Work& work, double seconds) {
  const std::lock_guard lock(m_mutex);
  auto found = m_kernels.find(name);
  if (found == m_kernels.end()) found = m_kernels.emplace(name, KernelProfile{name}).first;
  KernelProfile& kernel = found->second;
  ++kernel.calls;
  kernel.seconds += seconds;
  add(kernel.work, work);
}

std::vector<KernelProfile> Ledger::profile() const {
  const std::lock_guard lock(m_mutex);
  std::vector<KernelProfile> kernels;
  kernels.reserve(m_kernels.size());
  for (const auto& named : m_kernels) kernels.push_back(named.second);
  std::ranges::stable_sort(kernels, std::greater{}, &KernelProfile::seconds);
  return kernels;
}

void Ledger::reset_profile() {
  const std::lock_guard lock(m_mutex);
  m_kernels.clear();
}

}  // namespace quarkos::detail
