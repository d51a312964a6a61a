#pragma once

#include <cstdint>
#include <type_traits>

#include <quarkos/algebra/detail/pack.hpp>

namespace quarkos::detail {

/// Lane i of a permuted pack is lane `source[i]` of the original.
template <class T>
class Permutation {
  using Index = std::conditional_t<sizeof(T) == 8, std::int64_t,
                                   std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;

 public:
  /// Moves no lane.
  KOKKOS_FORCEINLINE_FUNCTION Permutation() {
    QUARKOS_UNROLL
    for (int i = 0; i < Pack<T>::lanes; ++i) m_source.v[i] = i;
  }
  KOKKOS_FORCEINLINE_FUNCTION explicit Permutation(const int* source) {
    for (int i = 0; i < Pack<T>::lanes; ++i) m_source.v[i] = source[i];
  }

  /// Adds `by` to the digit of each source's number that has the bits of `digit`, with no carry.
  KOKKOS_FORCEINLINE_FUNCTION void rotate(int digit, int by) {
    const Pack<Index> mask(static_cast<Index>(digit));
    m_source = m_source - (m_source & mask) + ((m_source + static_cast<Index>(by)) & mask);
  }

  KOKKOS_FORCEINLINE_FUNCTION Pack<T> operator()(const Pack<T>& a) const {
#if defined(__clang__) || defined(__CUDA_ARCH__)
    Pack<T> result = a;
    for (int i = 0; i < Pack<T>::lanes; ++i) result.v[i] = a.v[m_source.v[i]];
    return result;
#else
    return Pack<T>(__builtin_shuffle(a.v, m_source.v));
#endif
  }

 private:
  Pack<Index> m_source{Index{0}};
};

}  // namespace quarkos::detail
