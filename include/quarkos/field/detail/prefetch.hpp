#pragma once

#include <atomic>
#include <cstdint>

#include <quarkos/base/kokkos.hpp>

namespace quarkos::detail {

/// A host's, as __builtin_prefetch numbers them.
enum class Cache { second = 2, first = 3 };

/// Fetches the block of `Bytes` that is `ahead` blocks further on.
template <std::int64_t Bytes, Cache To = Cache::second>
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* block,
                                          [[maybe_unused]] std::int64_t ahead) {
#ifndef __CUDA_ARCH__
  constexpr int cache_line = 64;
  QUARKOS_UNROLL
  for (int byte = 0; byte < Bytes; byte += cache_line) {
    __builtin_prefetch(static_cast<const char*>(block) + ahead * Bytes + byte, 0,
                       static_cast<int>(To));
  }
#endif
}

/// Keeps the prefetches before and after it apart. GCC would join them in one burst, whose last
/// ones a core drops.
KOKKOS_FORCEINLINE_FUNCTION void pace_prefetches() {
#ifndef __CUDA_ARCH__
  std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace quarkos::detail
