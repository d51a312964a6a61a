#include "pinned_pool.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include <quarkos/base/kokkos.hpp>

#include "failure.hpp"

namespace quarkos::milc {
namespace {

char* new_block(std::size_t bytes) {
  void* block = nullptr;
  // No machine has more, and Kokkos adds a header to the size without checking for overflow.
  if (bytes < std::size_t{1} << 56) {
    try {
      block = Kokkos::kokkos_malloc<PinnedSpace>("quarkos::milc::pinned", bytes);
    } catch (const std::exception&) {
      block = nullptr;
    }
  }
  require(block != nullptr, "could not allocate ", bytes, " bytes of host memory");
  return static_cast<char*>(block);
}

}  // namespace

void* PinnedPool::allocate(std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);
  char* block = nullptr;
  if (const auto idle = m_idle.find(bytes); idle != m_idle.end()) {
    block = idle->second;
    m_idle.erase(idle);
  } else {
    // A program whose sizes keep changing must not grow without bound.
    std::size_t idle_bytes = 0;
    std::size_t used_bytes = bytes;
    for (const auto& entry : m_idle) idle_bytes += entry.first;
    for (const auto& entry : m_used) used_bytes += entry.second;
    if (idle_bytes > used_bytes) free_idle();
    block = new_block(bytes);
  }
  m_used.emplace(block, bytes);
  return block;
}

void PinnedPool::release(void* memory) {
  const auto used = m_used.find(static_cast<char*>(memory));
  require(used != m_used.end(),
          "the pointer is not from qudaAllocatePinned, or has been freed already");
  m_idle.emplace(used->second, used->first);
  m_used.erase(used);
}

bool PinnedPool::holds(const void* address) const {
  const auto* byte = static_cast<const char*>(address);
  const auto above = m_used.upper_bound(byte);
  if (above == m_used.begin()) return false;
  const auto& [block, bytes] = *std::prev(above);
  return std::less<>()(byte, block + bytes);
}

void PinnedPool::free_idle() {
  for (const auto& entry : m_idle) Kokkos::kokkos_free<PinnedSpace>(entry.second);
  m_idle.clear();
}

}  // namespace quarkos::milc
