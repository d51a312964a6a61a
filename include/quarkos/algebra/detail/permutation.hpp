#pragma once

/// \file
/// Moves numbers between the lanes of packs.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <quarkos/algebra/detail/pack.hpp>

namespace quarkos::detail {

/// Bit i stands for lane i.
using LaneMask = std::uint32_t;

/// The number of the lowest set bit: a mask's first lane, or the logarithm of a power of two.
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(LaneMask mask) {
#ifdef __CUDA_ARCH__
  return __ffs(mask) - 1;
#else
  return __builtin_ctz(mask);
#endif
}

/// An integer for each lane of a pack of T.
template <class T>
using LaneNumbers = Pack<int, Pack<T>::lanes>;

/// 0, 1, 2 and so on.
template <class Numbers>
KOKKOS_FORCEINLINE_FUNCTION Numbers own_lanes() {
  Numbers numbers(0);
  QUARKOS_UNROLL
  for (int i = 0; i < Numbers::lanes; ++i) numbers.v[i] = i;
  return numbers;
}

/// A pack of the first integers at an address.
template <class Numbers>
KOKKOS_FORCEINLINE_FUNCTION Numbers pack_at(const int* first) {
  Numbers numbers;
  std::memcpy(&numbers.v, first, sizeof numbers.v);
  return numbers;
}

/// The first lanes of a pack, and zeros where it has no more.
template <int Lanes, class T, int Given>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, Lanes> resized(const Pack<T, Given>& a) {
  Pack<T, Lanes> result(0);
  // NOLINTNEXTLINE(bugprone-branch-clone): the two may be equal.
  std::memcpy(&result.v, &a.v, (Lanes < Given ? Lanes : Given) * sizeof(T));
  return result;
}

template <int Lanes>
KOKKOS_FORCEINLINE_FUNCTION LaneMask where_negative(const Pack<int, Lanes>& a) {
#if defined(__FMA__) && !defined(__CUDA_ARCH__)
  const auto* lanes = reinterpret_cast<const float*>(&a);
  if constexpr (Lanes == 4) return _mm_movemask_ps(_mm_load_ps(lanes));
  if constexpr (Lanes == 8) return _mm256_movemask_ps(_mm256_load_ps(lanes));
#ifdef __AVX512F__
  if constexpr (Lanes == 16)
    return _mm512_cmplt_epi32_mask(_mm512_load_si512(lanes), _mm512_setzero_si512());
#endif
#endif
  LaneMask mask = 0;
  for (int i = 0; i < Lanes; ++i) mask |= LaneMask{a.v[i] < 0} << i;
  return mask;
}

/// All bits set in the lanes where two packs agree, and none in the others.
template <int Lanes>
KOKKOS_FORCEINLINE_FUNCTION Pack<int, Lanes> ones_where_equal(
    const Pack<int, Lanes>& a, [[maybe_unused]] const Pack<int, Lanes>& b) {
#ifdef __CUDA_ARCH__
  return a;
#else
  return Pack<int, Lanes>(a.v == b.v);
#endif
}

template <int Lanes>
KOKKOS_FORCEINLINE_FUNCTION LaneMask where_equal(const Pack<int, Lanes>& a,
                                                 const Pack<int, Lanes>& b) {
  return where_negative(ones_where_equal(a, b));
}

/// The integer that is as wide as T.
template <class T>
using IndexFor = std::conditional_t<sizeof(T) == 8, std::int64_t,
                                    std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;

/// Lane i of a permuted pack is lane `source[i]` of the original.
template <class T>
class Permutation {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Permutation(const LaneNumbers<T>& source)
      : m_source(cast<IndexFor<T>>(source & (Pack<T>::lanes - 1))) {}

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
  Pack<IndexFor<T>> m_source;
};

/// Takes the lanes of a mask from one pack, and the others from a second.
template <class T>
class Blend {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Blend(LaneMask lanes) : m_bits(0) {
    QUARKOS_UNROLL
    for (int i = 0; i < Pack<T>::lanes; ++i)
      m_bits.v[i] = static_cast<IndexFor<T>>(std::int64_t{1} << i);
    m_bits = m_bits & static_cast<IndexFor<T>>(lanes);
  }

  KOKKOS_FORCEINLINE_FUNCTION Pack<T> operator()(const Pack<T>& chosen,
                                                 [[maybe_unused]] const Pack<T>& others) const {
#ifdef __CUDA_ARCH__
    return chosen;
#else
    return Pack<T>(m_bits.v != 0 ? chosen.v : others.v);
#endif
  }

 private:
  Pack<IndexFor<T>> m_bits;
};

/// Sets N packs to `from`, permuted, in the lanes of the blend, and to `others` in the rest.
template <int N, class T>
KOKKOS_FORCEINLINE_FUNCTION void merge_lanes(Pack<T>* to, const Blend<T>& blend,
                                             const Pack<T>* from, const Permutation<T>& permute,
                                             const Pack<T>* others) {
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) to[i] = blend(permute(from[i]), others[i]);
}

/// Copies one lane of N packs, and touches no other: another thread may be writing those.
template <int N, class T>
KOKKOS_FORCEINLINE_FUNCTION void copy_lane(T* to, const T* from) {
  QUARKOS_UNROLL
  for (int i = 0; i < N * Pack<T>::lanes; i += Pack<T>::lanes) to[i] = from[i];
}

}  // namespace quarkos::detail
