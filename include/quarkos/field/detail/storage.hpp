#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <quarkos/field/detail/layout.hpp>
#include <quarkos/field/detail/prefetch.hpp>
#include <quarkos/field/detail/site_map.hpp>

namespace quarkos::detail {

/// Reads and writes a field's records as they are stored: N numbers of type T.
template <class T, int N, class Layout, int Lanes, class Map = SiteMap>
struct BlockStorage {
  using layout_type = Layout;
  static constexpr bool has_packs = Layout::folded;

  T* data;
  int components;
  Map map;

  /// For another field of the same shape. It borrows the map, which is too large to copy at each
  /// site.
  KOKKOS_FORCEINLINE_FUNCTION auto at(T* other) const {
    return BlockStorage<T, N, Layout, Lanes, const SiteMap&>{other, components, map};
  }

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION Place<T> place(const Site& x, int component) const {
    const Slot slot = locate(x);
    return {block(slot.block, component), slot.lane};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Record<T, N> load(const Place<T>& at) {
    Record<T, N> record;
    Layout::template load<Lanes>(record, at.block, at.lane);
    return record;
  }
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Place<T>& at, const Record<T, N>& record) {
    Layout::template store<Lanes>(record, at.block, at.lane);
  }

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(const Site& x, int component) const {
    return load(place(x, component));
  }

  template <std::convertible_to<Coords> Site>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& x, int component,
                                         const Record<T, N>& record) const {
    store(place(x, component), record);
  }

  // Only folded storage has packs.

  /// Calls `visit(lane, site, place)` for each site of a pack that need not have this fold.
  template <class Real, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_place(const SitePack<Real>& x, int component,
                                                  const Visit& visit) const {
    const bool is_local = x.stays_in_part();
    const auto slots = map.locate_refolded(x);
    for_each_lane(x, [&](int lane, const Coords& y) QUARKOS_INLINE_LAMBDA {
      visit(lane, y,
            is_local ? Place<T>{block(slots.block.v[lane], component), slots.lane.v[lane]}
                     : place(y, component));
    });
  }

  /// The records of a local pack in the other precision, which has another fold. Its lanes lie in
  /// a few blocks, and are moved as floats, as one side is.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto load_refolded(const SitePack<Real>& x, int component) const {
    const auto slots = map.locate_refolded(x);
    const Permutation<float> permute(resized<simd_lanes<float>>(slots.lane));
    Record<Pack<float>, N> found{};
    for (LaneMask missing = x.active; missing != 0;) {
      const int number = slots.block.v[lowest_bit(missing)];
      const LaneMask here = missing & where_equal(slots.block, LaneNumbers<Real>(number));
      missing &= ~here;
      const Blend<float> blend(here);
      const Pack<T>* packs = packs_of(number, component);
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i)
        found[i] = blend(permute(resized<simd_lanes<float>>(cast<float>(packs[i]))), found[i]);
    }
    Record<Pack<Real>, N> record;
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) record[i] = cast<Real>(resized<simd_lanes<Real>>(found[i]));
    return record;
  }

  using Number = std::conditional_t<std::is_floating_point_v<T>, T, float>;
  using Sites = SitePack<Number>;

  template <std::convertible_to<Sites> Site>
  KOKKOS_FORCEINLINE_FUNCTION Record<Pack<T>, N> load(const Site& x, int component) const {
    Record<Pack<T>, N> spare;
    return record_at<N>(find(x, component, spare.values));
  }

  /// The N packs at x: in the field if their lanes are aligned, and otherwise gathered in `spare`.
  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* find(const Sites& x, int component,
                                                  Pack<T>* spare) const {
    // A copy, so that the usual case need not keep x in memory.
    if (!x.stays_in_part()) [[unlikely]]
      return gather(Sites(x), component, spare);
    return packs_in(map.place_in_part(x.position), *x.frame, component);
  }

  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* find(const Stepped<Sites>& x, int component,
                                                  Pack<T>* spare) const {
    if (x.steps != 0 && !x.from.stays_in_part(x.axis, x.steps)) {
      return find_across_edge(x.from, x.axis, x.steps, component, spare);
    }
    return packs_in(map.place_in_part(x.from.position, x.axis, x.steps), *x.from.frame, component);
  }

  /// Within its part, this one prefetches nothing.
  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* find(const LookingPack<Number>& x, int component,
                                                  Pack<T>* spare) const {
    if (!x.stays_in_part()) [[unlikely]]
      return gather(Sites(x), component, spare);
    return packs_of(map.place_in_part(x.position), component);
  }

  /// Asks for the packs that the thread's next call has in place of x. Beyond a part's edge, those
  /// are the ones of the other parts, and not the ghosts.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_next(const LookingPack<Number>& x,
                                                 int component) const {
    Coords next = x.position + x.to_next;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int span = x.frame->fold.span[axis];
      if (next[axis] < 0) next[axis] += span;
      if (next[axis] >= span) next[axis] -= span;
    }
    prefetch<N * sizeof(Pack<T>), Cache::first>(block(map.place_in_part(next), component), 0);
  }

  /// Stores the active lanes.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Sites& x, int component,
                                         const Record<Pack<T>, N>& record) const {
    if (x.active == x.all_lanes && x.stays_in_part()) {
      Pack<T>* target = packs_in(map.place_in_part(x.position), *x.frame, component);
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) target[i] = record[i];
    } else {
      scatter(x, component, record);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* packs_of(int number, int component) const {
    return reinterpret_cast<const Pack<T>*>(block(number, component));
  }

  // A local pack, with no steps.

  KOKKOS_FORCEINLINE_FUNCTION const Pack<T>* find(const Stepped<NumberedPack<Number>>& x,
                                                  int component, Pack<T>* /*spare*/) const {
    return packs_of(map.place_of(x.from), component);
  }

  template <std::derived_from<Sites> Local>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Stepped<Local>& x, int component,
                                         const Record<Pack<T>, N>& record) const {
    auto* target = reinterpret_cast<Pack<T>*>(block(map.place_of(x.from), component));
    if (x.from.active == Sites::all_lanes) {
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) target[i] = record[i];
    } else {  // the other lanes may hold ghosts, but no other thread has this block
      const Blend<T> blend(x.from.active);
      QUARKOS_UNROLL
      for (int i = 0; i < N; ++i) target[i] = blend(record[i], target[i]);
    }
  }

 private:
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION Slot locate(const Site& x) const {
    if constexpr (Layout::folded) {
      return map.locate_folded(x);
    } else {
      return map.template locate<Lanes>(x);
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
    if (!map.rotates(axis)) return gather(hop(from, axis, steps), component, spare);
    auto lanes = own_lanes<LaneNumbers<T>>();
    const int moved = map.rotate(axis, from.position[axis] + steps, lanes) - from.position[axis];
    const Pack<T>* packs =
        packs_in(map.place_in_part(from.position, axis, moved), *from.frame, component);
    return map.is_cut(axis) ? permuted(packs, Permutation<T>(lanes), spare) : packs;
  }

  /// The lanes lie in a few blocks: most often one, or two at a face with a border.
  QUARKOS_RARE_FUNCTION const Pack<T>* gather(const Sites& x, int component, Pack<T>* spare) const {
    const auto slots = map.locate_lanes(x);
    LaneMask missing = x.active;
    LaneMask here = 0;
    const auto next_block = [&] {
      const int number = slots.block.v[lowest_bit(missing)];
      here = where_equal(slots.block, LaneNumbers<T>(number));
      missing &= ~here;
      return packs_in(number, *x.frame, component);
    };
    const Permutation<T> permute(slots.lane);
    const Pack<T>* first = next_block();
    if (missing == 0)
      return keep_their_lanes(x, slots.lane) ? first : permuted(first, permute, spare);

    const Pack<T>* second = next_block();
    const Blend<T> blend(here);
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) spare[i] = blend(permute(second[i]), permute(first[i]));
    while (missing != 0) {  // NOLINT(bugprone-infinite-loop): next_block takes lanes off it
      const Pack<T>* packs = next_block();
      merge_lanes<N>(spare, Blend<T>(here), packs, permute, spare);
    }
    return spare;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool keep_their_lanes(const Sites& x,
                                                           const LaneNumbers<T>& lanes) {
    return (x.active & ~where_equal(lanes, own_lanes<LaneNumbers<T>>())) == 0;
  }

  // The arguments are copies, so that the aligned store need not keep them in memory.
  QUARKOS_RARE_FUNCTION void scatter(Sites x, int component, Record<Pack<T>, N> record) const {
    const auto slots = map.locate_lanes(x);
    const LaneNumbers<T> first(slots.block.v[0]);
    if (x.active == x.all_lanes && keep_their_lanes(x, slots.lane) &&
        where_equal(slots.block, first) == x.all_lanes) {
      *reinterpret_cast<Record<Pack<T>, N>*>(block(first.v[0], component)) = record;
      return;
    }
    for (LaneMask left = x.active; left != 0; left &= left - 1) {
      const int lane = lowest_bit(left);
      copy_lane<N>(block(slots.block.v[lane], component) + slots.lane.v[lane],
                   reinterpret_cast<T*>(&record) + lane);
    }
  }
};

}  // namespace quarkos::detail
