#pragma once

#include <cstdint>
#include <type_traits>

#include <quarkos/field/detail/prefetch.hpp>
#include <quarkos/field/kind.hpp>
#include <quarkos/lattice/geometry.hpp>

namespace quarkos::detail {

/// Reads and writes the records of an application's array.
template <class T, class Kind>
struct ArrayStorage {
  using layout_type = void;
  static constexpr bool has_packs = false;
  static constexpr int size = Kind::reals;

  /// A GPU sees only gapless copies of arrays, where pairs of reals are aligned and move as one.
  struct alignas(on_device ? 2 * sizeof(T) : sizeof(T)) Word {
    T first, second;
  };

  T* first[4];               ///< of each direction, or only of the first component
  std::int64_t site_stride;  ///< in reals
  std::int64_t component_stride;
  Checkerboard sites;
  std::int64_t odd_offset;  ///< where odd sites start; negative for lexicographic order
  bool color_before_spin;

  KOKKOS_FORCEINLINE_FUNCTION Record<T, size> load(const Coords& x, int component) const {
    Record<T, size> record;
    const auto* words = reinterpret_cast<const Word*>(address(x, component));
    QUARKOS_UNROLL
    for (int i = 0; i < size; i += 2) {
      const Word word = words[word_of(i / 2)];
      record[i] = word.first;
      record[i + 1] = word.second;
    }
    return record;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component,
                                         const Record<T, size>& record) const {
    auto* words = reinterpret_cast<Word*>(address(x, component));
    QUARKOS_UNROLL
    for (int i = 0; i < size; i += 2) words[word_of(i / 2)] = {record[i], record[i + 1]};
  }

  KOKKOS_FORCEINLINE_FUNCTION int word_of(int entry) const {
    return std::is_same_v<Kind, kind::Spinors> && color_before_spin ? entry % 3 * 4 + entry / 3
                                                                    : entry;
  }

  KOKKOS_FORCEINLINE_FUNCTION T* address(const Coords& x, int component) const {
    const Coords extents = sites.box.extents();
    Coords at = x - sites.box.lower;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) at[axis] = wrap(at[axis], extents[axis]);
    std::int64_t site = Box{{}, extents}.index(at);
    if (odd_offset >= 0) {
      site = site / 2 + (sites.parity(at + sites.box.lower) == Parity::odd ? odd_offset : 0);
    }
    T* base = !Kind::directed ? first[0] + component * component_stride
              : component < 2 ? (component == 0 ? first[0] : first[1])
                              : (component == 2 ? first[2] : first[3]);
    // The lanes of a host's pack walk more rows at once than its own prefetcher follows.
    const int next_row = odd_offset >= 0 ? extents[0] / 2 : extents[0];
    prefetch<size * sizeof(T)>(base + (site + next_row) * site_stride, 0);
    return base + site * site_stride;
  }
};

}  // namespace quarkos::detail
