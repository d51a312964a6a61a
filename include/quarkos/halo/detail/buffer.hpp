#pragma once

/// \file
/// A halo's buffers, and the kernels that fill and empty them.

#include <cstdint>
#include <type_traits>

#include <quarkos/field/detail/layout.hpp>
#include <quarkos/field/format.hpp>
#include <quarkos/halo/detail/pattern.hpp>

namespace quarkos::detail {

/// Records in slots, laid out so that the threads that write them do so efficiently.
template <class T, int N, class Layout>
struct SlotBuffer {
  using stored_type = T;
  using layout_type = Layout;
  static constexpr int record_size = N;
  static constexpr int lanes = Layout::template lanes<T>;

  T* data;
  int components;

  KOKKOS_FORCEINLINE_FUNCTION Place<T> place(int slot, int component) const {
    const auto at = static_cast<unsigned>(slot);
    return {data + (std::int64_t{at / lanes} * components + component) * (N * lanes),
            static_cast<int>(at % lanes)};
  }

  /// For a folded layout: the N packs that hold a slot.
  KOKKOS_FORCEINLINE_FUNCTION Pack<T>* packs(int slot, int component) const {
    return reinterpret_cast<Pack<T>*>(place(slot, component).block);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Record<T, N> load(const Place<T>& at) {
    Record<T, N> record;
    Layout::template load<lanes>(record, at.block, at.lane);
    return record;
  }
  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(int slot, int component) const {
    return load(place(slot, component));
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int slot, int component,
                                         const Record<T, N>& record) const {
    const Place<T> at = place(slot, component);
    Layout::template store<lanes>(record, at.block, at.lane);
  }
};

/// The operation of a halo that moves records as they are stored.
///
/// Any other is called as `operation(field, site, component, axis, steps)` for a site that is read
/// from `steps` away, and gives a value of its `kind_type`.
struct Unchanged {};

/// The codec of the ghosts that an operation makes of a field of type F. They keep the precision
/// that they were computed in, so that a neighbour has the same bits on whichever rank it lies.
template <class F, class Operation>
struct GhostCodec {
  using type = Codec<typename Operation::kind_type, typename F::real_type>;
};
template <class F>
struct GhostCodec<F, Unchanged> {
  using type = decltype(F::raw_accessor_type::codec);
};

/// All faces in one launch.
template <class Local, class Operation, class Codec, class Slots>
struct PackHalo {
  static constexpr int slots_in_a_call = 1;

  Local field;
  Operation operation;
  Codec codec;
  void* const* targets;  ///< the buffer of each segment, wherever its transport wants it
  int components;
  SlotMap map;

  KOKKOS_FUNCTION void operator()(std::int64_t call) const {
    const auto index = static_cast<unsigned>(call);
    const Chunk chunk = map.chunks[index / chunk_slots];
    const Slots buffer{static_cast<typename Slots::stored_type*>(targets[chunk.segment]),
                       components};
    const Segment segment = map.segments[chunk.segment];
    const int n = chunk.first_slot - segment.first_slot + static_cast<int>(index % chunk_slots);
    Coords x;
    if (!segment.site<false>(n, segment.ghosts.lower - segment.shift, map.geometry.origin.sum(),
                             map.parity, x) ||
        !map.travelling.contains(segment.faces)) {
      return;
    }
    QUARKOS_KEEP_LOOP
    for (int c = 0; c < components; ++c) {
      if constexpr (std::is_same_v<Operation, Unchanged>) {
        buffer.store(
            n, c,
            field.storage.load(step_from(x, 0, 0), map.component(chunk.segment, c, components)));
      } else {
        const auto value = operation(field, x, c, segment.axis, 2 * segment.side - 1);
        buffer.store(n, c, codec.encode(value, x, c));
      }
    }
  }
};

template <class Storage, class Slots>
struct UnpackHalo {
  static constexpr int slots_in_a_call = 1;

  Storage field;
  Slots incoming;
  SlotMap map;

  KOKKOS_FUNCTION void operator()(std::int64_t call) const {
    const auto index = static_cast<unsigned>(call);
    const Chunk chunk = map.chunks[index / chunk_slots];
    const Segment segment = map.segments[chunk.segment];
    const int slot = chunk.first_slot + static_cast<int>(index % chunk_slots);
    Coords x;
    if (!segment.site<false>(slot - segment.first_slot, segment.ghosts.lower,
                             map.geometry.origin.sum(), map.parity, x) ||
        !map.travelling.contains(segment.faces)) {
      return;
    }
    for (int c = 0; c < incoming.components; ++c) {
      field.store(x, map.component(chunk.segment, c, incoming.components), incoming.load(slot, c));
    }
  }
};

}  // namespace quarkos::detail
