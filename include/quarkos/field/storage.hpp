#pragma once

#include <cstdint>
#include <type_traits>

#include <quarkos/field/layout.hpp>
#include <quarkos/field/site_map.hpp>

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

  KOKKOS_FORCEINLINE_FUNCTION Place<T> place(const Coords& x, int component) const {
    const Slot slot = locate(x);
    return {block(slot.block, component), slot.lane};
  }

  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(const Coords& x, int component) const {
    const Place<T> at = place(x, component);
    Record<T, N> record;
    Layout::template load<Lanes>(record, at.block, at.lane);
    return record;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component,
                                         const Record<T, N>& record) const {
    const Place<T> at = place(x, component);
    Layout::template store<Lanes>(record, at.block, at.lane);
  }

  // Only folded storage has packs.

  using Sites = SitePack<std::conditional_t<std::is_floating_point_v<T>, T, float>>;

  KOKKOS_FORCEINLINE_FUNCTION Record<Pack<T>, N> load(const Sites& x, int component) const {
    Record<Pack<T>, N> spare;
    const Pack<T>* packs = find(x, component, spare.values);
    Record<Pack<T>, N> record;
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) record[i] = packs[i];
    return record;
  }

  /// The N packs at x: in the field if their lanes are aligned, and otherwise gathered in `spare`.
  QUARKOS_CALL_ON_HOST const Pack<T>* find(const Sites& x, int component, Pack<T>* spare) const {
    if (x.aligned()) return aligned_packs(x, component);
    gather(x.position, component, spare);
    return spare;
  }

  /// Stores the active lanes.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Sites& x, int component,
                                         const Record<Pack<T>, N>& record) const {
    if (x.active == x.all_lanes && x.aligned()) {
      Pack<T>* target = aligned_packs(x, component);
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) target[i] = record[i];
    } else {
      scatter(x, component, record);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Slot locate(const Coords& x) const {
    if constexpr (Layout::folded) {
      return map.locate_folded(x);
    } else {
      return map.locate<Lanes>(x);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T* block(int number, int component) const {
    return data + (std::int64_t{number} * components + component) * (N * Lanes);
  }

  /// Also starts to fetch what the same access will need two packs later: a kernel reads more
  /// streams, in shorter runs, than a host's own prefetcher follows.
  KOKKOS_FORCEINLINE_FUNCTION Pack<T>* aligned_packs(const Sites& x, int component) const {
    T* found = block(map.place(x.position), component);
    prefetch<N * sizeof(Pack<T>)>(
        found, std::int64_t{map.blocks_in_two_steps(x.frame->fastest_axis)} * components);
    return reinterpret_cast<Pack<T>*>(found);
  }

  QUARKOS_RARE_FUNCTION void gather(const Coords& position, int component, Pack<T>* packs) const {
    int blocks[Lanes];
    int lanes[Lanes];
    if (map.locate_lanes(position, blocks, lanes)) {
      const Permutation<T> permute(lanes);
      const auto* source = reinterpret_cast<const Pack<T>*>(block(blocks[0], component));
      for (int i = 0; i < N; ++i) packs[i] = permute(source[i]);
      return;
    }
    for (int lane = 0; lane < Lanes; ++lane) {
      copy_lane(reinterpret_cast<T*>(packs) + lane, block(blocks[lane], component) + lanes[lane]);
    }
  }

  // The record is a copy, so that the aligned store need not keep it in memory.
  QUARKOS_RARE_FUNCTION void scatter(const Sites& x, int component,
                                     Record<Pack<T>, N> record) const {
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
