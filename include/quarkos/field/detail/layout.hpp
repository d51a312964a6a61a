#pragma once

/// \file
/// How the numbers of neighbouring sites share a block of memory.
///
/// A record is the N stored numbers of one component at one site. A block holds one record for
/// each of its lanes, and a layout says where in the block each number of each record lies.

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <quarkos/algebra/detail/pack.hpp>
#include <quarkos/runtime/detail/launch.hpp>

namespace quarkos::detail {

template <class T, int N>
struct Record {
  T values[N];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return values[i]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int i) const { return values[i]; }
};

template <class T, class From, int N>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(Record<T, N>& record, int lane,
                                          const Record<From, N>& value) {
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) set_lane(record[i], lane, value[i]);
}

/// A copy of N numbers or packs.
template <int N, class T>
KOKKOS_FORCEINLINE_FUNCTION Record<T, N> record_at(const T* values) {
  Record<T, N> record;
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) record[i] = values[i];
  return record;
}

/// Where a record lies.
template <class T>
struct Place {
  T* block;
  int lane;
};

/// Number i of all lanes lies together, which makes it a SIMD pack.
struct PlanarBlocks {
  template <int Lanes, class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION static void load(Record<T, N>& record, const T* block, int lane) {
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) record[i] = block[i * Lanes + lane];
  }

  template <int Lanes, class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Record<T, N>& record, T* block, int lane) {
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) block[i * Lanes + lane] = record[i];
  }
};

/// For host threads: a block is a pack of sites, one from each part of the folded box.
struct SimdLayout : PlanarBlocks {
  static constexpr bool folded = true;
  template <class Real>
  static constexpr int lanes = Pack<Real>::lanes;
};

/// One site after the other, as in applications' arrays.
struct ScalarLayout : PlanarBlocks {
  static constexpr bool folded = false;
  template <class Real>
  static constexpr int lanes = 1;
};

/// For GPUs: a record is cut into 16-byte words, and smaller ones for what is left, and the same
/// word of 32 consecutive sites lies together.
struct WarpLayout {
  static constexpr bool folded = false;
  template <class Real>
  static constexpr int lanes = warp_size;

  /// The caches drop a record that is read `Once` first, and so keep what is read again.
  template <int Lanes, bool Once = false, int First = 0, class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION static void load(Record<T, N>& record, const T* block, int lane) {
    if constexpr (First < N) {
      using Next = Word<T, N - First>;
      const Next word = read<Once>(reinterpret_cast<const Next*>(block + First * Lanes) + lane);
      QUARKOS_UNROLL
      for (int i = 0; i < Next::size; ++i) record[First + i] = word.values[i];
      load<Lanes, Once, First + Next::size>(record, block, lane);
    }
  }

  template <int Lanes, int First = 0, class T, int N>
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Record<T, N>& record, T* block, int lane) {
    if constexpr (First < N) {
      using Next = Word<T, N - First>;
      Next word;
      QUARKOS_UNROLL
      for (int i = 0; i < Next::size; ++i) word.values[i] = record[First + i];
      reinterpret_cast<Next*>(block + First * Lanes)[lane] = word;
      store<Lanes, First + Next::size>(record, block, lane);
    }
  }

 private:
  template <class T, std::size_t Bytes>
  struct alignas(Bytes) WordOfBytes {
    static constexpr int size = Bytes / sizeof(T);
    T values[size];
  };

  template <std::size_t Bytes>
  static constexpr std::size_t widest_word = Bytes >= 16  ? 16
                                             : Bytes >= 8 ? 8
                                             : Bytes >= 4 ? 4
                                                          : 2;

  template <class T, int Left>
  using Word = WordOfBytes<T, widest_word<Left * sizeof(T)>>;

  template <bool Once, class W>
  KOKKOS_FORCEINLINE_FUNCTION static W read(const W* word) {
#ifdef __CUDA_ARCH__
    if constexpr (Once) {
      using Wide = std::conditional_t<sizeof(W) == 16, int4, int2>;
      using Narrow = std::conditional_t<sizeof(W) == 4, int, short>;
      using Bits = std::conditional_t<sizeof(W) >= 8, Wide, Narrow>;
      const Bits bits = __ldcs(reinterpret_cast<const Bits*>(word));
      W value;
      std::memcpy(&value, &bits, sizeof value);
      return value;
    } else
#endif
      return *word;
  }
};

/// Stands for an execution space in a field's type to give the field another layout. Tests use it
/// to run the GPU layout on a host, and benchmarks to time the scalar path.
template <class Exec, class Layout>
struct WithLayout {
  using execution_space = Exec;
  using layout = Layout;
};

template <class Space>
struct LayoutOf {
  using type = std::conditional_t<is_host<typename Space::execution_space>, SimdLayout, WarpLayout>;
};
template <class Exec, class Layout>
struct LayoutOf<WithLayout<Exec, Layout>> {
  using type = Layout;
};

}  // namespace quarkos::detail
