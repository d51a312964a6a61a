#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <quarkos/field/detail/layout.hpp>
#include <quarkos/field/detail/site_map.hpp>

namespace quarkos::detail {

/// Fetches to a host's second-level cache the block of `Bytes` that is `ahead` blocks further on.
template <std::int64_t Bytes>
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* block,
                                          [[maybe_unused]] std::int64_t ahead) {
#ifndef __CUDA_ARCH__
  constexpr int cache_line = 64;
  constexpr int second_level = 2;
  QUARKOS_UNROLL
  for (int byte = 0; byte < Bytes; byte += cache_line) {
    __builtin_prefetch(static_cast<const char*>(block) + ahead * Bytes + byte, 0, second_level);
  }
#endif
}

/// Reads and writes a field's records as they are stored: N numbers of type T.
template <class T, int N, class Layout, int Lanes>
struct BlockStorage {
  using layout_type = Layout;
  static constexpr bool has_packs = Layout::folded;

  T* data;
  int components;
  SiteMap map;

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION Place<T> place(const Site& x, int component) const {
    const Slot slot = locate(x);
    return {block(slot.block, component), slot.lane};
  }

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(const Site& x, int component) const {
    const Place<T> at = place(x, component);
    Record<T, N> record;
    Layout::template load<Lanes>(record, at.block, at.lane);
    return record;
  }

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& x, int component,
                                         const Record<T, N>& record) const {
    const Place<T> at = place(x, component);
    Layout::template store<Lanes>(record, at.block, at.lane);
  }

  // Only folded storage has packs.

  using Sites = SitePack<std::conditional_t<std::is_floating_point_v<T>, T, float>>;

  template <std::convertible_to<Sites> Site>
  KOKKOS_FORCEINLINE_FUNCTION Record<Pack<T>, N> load(const Site& x, int component) const {
    Record<Pack<T>, N> spare;
    const Pack<T>* packs = find(x, component, spare.values);
    Record<Pack<T>, N> record;
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) record[i] = packs[i];
    return record;
  }

  /// The N packs at x: in the field if their lanes are aligned, and otherwise gathered in `spare`.
  QUARKOS_CALL_ON_HOST const Pack<T>* find(const Sites& x, int component, Pack<T>* spare) const {
    bool in_part = true;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) in_part &= map.stays_in_part(x, axis);
    if (!in_part) return find_beyond_part(x, component, spare);
    return packs_in(map.place_in_part(x.position), *x.frame, component);
  }

  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* find(const Stepped<Sites>& x, int component,
                                                  Pack<T>* spare) const {
    if (x.steps != 0 && !map.stays_in_part(x.from, x.axis, x.steps)) {
      return find_across_edge(x.from, x.axis, x.steps, component, spare);
    }
    return packs_in(map.place_in_part(x.from.position, x.axis, x.steps), *x.from.frame, component);
  }

  /// Stores the active lanes.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Sites& x, int component,
                                         const Record<Pack<T>, N>& record) const {
    if (x.active == x.all_lanes && x.aligned()) {
      Pack<T>* target = packs_in(map.place(x.position), *x.frame, component);
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) target[i] = record[i];
    } else {
      scatter(x, component, record);
    }
  }

  /// For a local pack, with no steps.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Stepped<Sites>& x, int component,
                                         const Record<Pack<T>, N>& record) const {
    if (x.from.active != Sites::all_lanes) return scatter(x.from, component, record);
    auto* target = reinterpret_cast<Pack<T>*>(block(map.place_in_part(x.from.position), component));
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) target[i] = record[i];
  }

 private:
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION Slot locate(const Site& x) const {
    if constexpr (Layout::folded) {
      return map.locate_folded(x);
    } else {
      return map.locate<Lanes>(x);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T* block(int number, int component) const {
    // Unsigned, it is one instruction on a GPU.
    const auto block_size = static_cast<std::uint32_t>(components * N * Lanes);
    return data + component * (N * Lanes) +
           std::uint64_t{static_cast<std::uint32_t>(number)} * block_size;
  }

  /// Also starts to fetch what the same access will need two packs later: a kernel reads more
  /// streams, in shorter runs, than a host's own prefetcher follows.
  KOKKOS_FORCEINLINE_FUNCTION Pack<T>* packs_in(int number, const PackFrame& frame,
                                                int component) const {
    T* found = block(number, component);
    prefetch<N * sizeof(Pack<T>)>(
        found, std::int64_t{map.blocks_in_two_steps(frame.fastest_axis)} * components);
    return reinterpret_cast<Pack<T>*>(found);
  }

  KOKKOS_FORCEINLINE_FUNCTION static const Pack<T>* permuted(const Pack<T>* packs,
                                                             const Permutation<T>& permute,
                                                             Pack<T>* spare) {
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) spare[i] = permute(packs[i]);
    return spare;
  }

  QUARKOS_RARE_FUNCTION const Pack<T>* find_across_edge(const Sites& from, int axis, int steps,
                                                        int component, Pack<T>* spare) const {
    if (!map.rotates(axis)) return find_beyond_part(hop(from, axis, steps), component, spare);
    Permutation<T> permute;
    const int moved = map.rotate(axis, from.position[axis] + steps, permute) - from.position[axis];
    const Pack<T>* packs =
        packs_in(map.place_in_part(from.position, axis, moved), *from.frame, component);
    return map.is_cut(axis) ? permuted(packs, permute, spare) : packs;
  }

  QUARKOS_RARE_FUNCTION const Pack<T>* find_beyond_part(const Sites& x, int component,
                                                        Pack<T>* spare) const {
    if (x.aligned()) return packs_in(map.place(x.position), *x.frame, component);
    Coords position = x.position;
    Permutation<T> permute;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (x.aligned_along(axis)) continue;
      if (!map.rotates(axis)) {
        gather(x.position, component, spare);
        return spare;
      }
      position[axis] = map.rotate(axis, position[axis], permute);
    }
    return permuted(packs_in(map.place(position), *x.frame, component), permute, spare);
  }

  QUARKOS_RARE_FUNCTION void gather(const Coords& position, int component, Pack<T>* packs) const {
    int blocks[Lanes];
    int lanes[Lanes];
    map.locate_lanes(position, blocks, lanes);
    const Permutation<T> permute(lanes);
    // The lanes lie in a few blocks: the field's edge, its border, and their corners.
    for (LaneMask missing = Sites::all_lanes; missing != 0;) {
      int number = 0;
      for (int lane = 0; lane < Lanes; ++lane)
        number = (missing >> lane & 1U) != 0 ? blocks[lane] : number;
      const auto* source = reinterpret_cast<const Pack<T>*>(block(number, component));
      const bool is_first = missing == Sites::all_lanes;
      Pack<T> is_here(T{0});
      for (int lane = 0; lane < Lanes; ++lane) {
        is_here.v[lane] = blocks[lane] == number ? 1 : 0;
        missing &= ~(LaneMask{blocks[lane] == number} << lane);
      }
      for (int i = 0; i < N; ++i) {
        const Pack<T> moved = permute(source[i]);
        packs[i] = is_first ? moved : if_at_least(is_here, Pack<T>(T{1}), moved, packs[i]);
      }
    }
  }

  // The arguments are copies, so that the aligned store need not keep them in memory.
  QUARKOS_RARE_FUNCTION void scatter(Sites x, int component, Record<Pack<T>, N> record) const {
    int blocks[Lanes];
    int lanes[Lanes];
    map.locate_lanes(x.position, blocks, lanes);
    for_each_lane(x, [&](int lane, const Coords&) {
      copy_lane(block(blocks[lane], component) + lanes[lane], reinterpret_cast<T*>(&record) + lane);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION static void copy_lane(T* to, const T* from) {
    for (int i = 0; i < N * Lanes; i += Lanes) to[i] = from[i];
  }
};

}  // namespace quarkos::detail
