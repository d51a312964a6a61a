#pragma once

#include <cstdint>
#include <cstring>

#include <quarkos/field/layout.hpp>
#include <quarkos/field/site_map.hpp>

namespace quarkos::detail {

/// Reads and writes a field's records as they are stored: N numbers of type T.
template <class T, int N, class Layout, int Lanes>
struct BlockStorage {
  static constexpr bool has_packs = Layout::folded;

  T* data;
  int components;
  SiteMap map;

  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(const Coords& x, int component) const {
    const Slot slot = locate(x);
    Record<T, N> record;
    Layout::template load<Lanes>(record, block(slot.block, component), slot.lane);
    return record;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component,
                                         const Record<T, N>& record) const {
    const Slot slot = locate(x);
    Layout::template store<Lanes>(record, block(slot.block, component), slot.lane);
  }

  /// The records of a pack whose lanes are aligned.
  KOKKOS_FORCEINLINE_FUNCTION Record<Pack<T>, N>& packs(const Coords& position,
                                                        int component) const {
    return packs(map.place(position), component);
  }

  /// Starts to fetch what the same access will need two sites further along an axis. A kernel
  /// reads more streams, in shorter runs, than a host's own prefetcher follows.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const Record<Pack<T>, N>& current,
                                            [[maybe_unused]] int axis) const {
#ifndef __CUDA_ARCH__
    constexpr int cache_line = 64;
    constexpr int second_level = 2;
    const auto* next = &current + std::int64_t{map.blocks_in_two_steps(axis)} * components;
    QUARKOS_UNROLL
    for (std::size_t byte = 0; byte < sizeof current; byte += cache_line) {
      __builtin_prefetch(reinterpret_cast<const char*>(next) + byte, 0, second_level);
    }
#endif
  }

  /// The records of any pack.
  QUARKOS_RARE_FUNCTION Record<Pack<T>, N> gather(const Coords& position, int component) const {
    int blocks[Lanes];
    int lanes[Lanes];
    Record<Pack<T>, N> record;
    if (map.locate_lanes(position, blocks, lanes)) {
      const Permutation<T> permute(lanes);
      const auto& source = packs(blocks[0], component);
      for (int i = 0; i < N; ++i) record[i] = permute(source[i]);
    } else {
      for (int lane = 0; lane < Lanes; ++lane) {
        const T* source = block(blocks[lane], component) + lanes[lane];
        T* target = reinterpret_cast<T*>(&record) + lane;
        for (int i = 0; i < N * Lanes; i += Lanes) target[i] = source[i];
      }
    }
    return record;
  }

  /// Stores the active lanes of any pack.
  QUARKOS_RARE_FUNCTION void scatter(const Coords& position, LaneMask active, int component,
                                     const Record<Pack<T>, N>& record) const {
    int blocks[Lanes];
    int lanes[Lanes];
    map.locate_lanes(position, blocks, lanes);
    for (int lane = 0; lane < Lanes; ++lane) {
      if ((active >> lane & 1U) == 0) continue;
      const T* source = reinterpret_cast<const T*>(&record) + lane;
      T* target = block(blocks[lane], component) + lanes[lane];
      for (int i = 0; i < N * Lanes; i += Lanes) target[i] = source[i];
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

  KOKKOS_FORCEINLINE_FUNCTION Record<Pack<T>, N>& packs(int number, int component) const {
    return *reinterpret_cast<Record<Pack<T>, N>*>(block(number, component));
  }
};

}  // namespace quarkos::detail
