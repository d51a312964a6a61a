#pragma once

/// \file
/// A halo's buffers, and the kernels that fill and empty them.

#include <cstdint>

#include <quarkos/field/layout.hpp>
#include <quarkos/halo/pattern.hpp>

namespace quarkos::detail {

/// Records in slots, laid out so that the threads that write them do so efficiently.
template <class T, int N, class Layout>
struct SlotBuffer {
  static constexpr int lanes = Layout::template lanes<T>;

  T* data;
  int components;

  KOKKOS_FORCEINLINE_FUNCTION Record<T, N> load(int slot, int component) const {
    Record<T, N> record;
    Layout::template load<lanes>(record, block(slot, component), slot % lanes);
    return record;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int slot, int component,
                                         const Record<T, N>& record) const {
    Layout::template store<lanes>(record, block(slot, component), slot % lanes);
  }

  KOKKOS_FORCEINLINE_FUNCTION T* block(int slot, int component) const {
    return data + (std::int64_t{slot / lanes} * components + component) * (N * lanes);
  }
};

/// A HaloPattern as kernels see it.
struct SlotMap {
  const Segment* segments;
  const Chunk* chunks;
  const int* segment_of_offset;
  Box offsets;
  Geometry geometry;
  Parity parity;
  bool along_axis_only;

  /// The segment of a kernel's n-th call, whose slot it sets.
  KOKKOS_FORCEINLINE_FUNCTION const Segment& segment_of_call(std::int64_t n, int& slot) const {
    const Chunk chunk = chunks[n / chunk_slots];
    slot = chunk.first_slot + static_cast<int>(n % chunk_slots);
    return segments[chunk.segment];
  }

  KOKKOS_FORCEINLINE_FUNCTION const Segment& segment_of_ghost(const Coords& x) const {
    Coords offset;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int extent = geometry.local_extents[axis];
      offset[axis] = 0 <= x[axis] && x[axis] < extent ? 0 : divide_down(x[axis], extent);
    }
    return segments[segment_of_offset[offsets.index(offset)]];
  }

  /// The field's component that is component c of a slot.
  KOKKOS_FORCEINLINE_FUNCTION int component(const Segment& segment, int c) const {
    return along_axis_only ? segment.axis : c;
  }
};

/// All faces in one launch. What this rank sends to itself goes straight to `incoming`.
template <class Storage, class Slots>
struct PackHalo {
  Storage field;
  Slots outgoing;
  Slots incoming;
  SlotMap map;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    int slot = 0;
    const Segment segment = map.segment_of_call(index, slot);
    const Box face{segment.ghosts.lower - segment.shift, segment.ghosts.upper - segment.shift};
    Coords x;
    if (!segment.site(slot, map.geometry.sites(face), map.parity, x)) return;
    const Slots buffer = segment.to_this_rank ? incoming : outgoing;
    for (int c = 0; c < buffer.components; ++c) {
      buffer.store(slot, c, field.load(x, map.component(segment, c)));
    }
  }
};

template <class Storage, class Slots>
struct UnpackHalo {
  Storage field;
  Slots incoming;
  SlotMap map;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    int slot = 0;
    const Segment segment = map.segment_of_call(index, slot);
    Coords x;
    if (!segment.site(slot, map.geometry.sites(segment.ghosts), map.parity, x)) return;
    for (int c = 0; c < incoming.components; ++c) {
      field.store(x, map.component(segment, c), incoming.load(slot, c));
    }
  }
};

/// Reads local sites from a field and ghosts from a halo's buffer.
template <class Storage, class Slots>
struct GhostedStorage {
  Storage field;
  Slots incoming;
  SlotMap map;
  Coords has_ghosts;  ///< 0 on the axes that wrap

  KOKKOS_FORCEINLINE_FUNCTION auto load(const Coords& site, int component) const {
    Coords x = site;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (has_ghosts[axis] == 0) x[axis] = wrap(x[axis], map.geometry.local_extents[axis]);
    }
    if (map.geometry.local_box().contains(x)) return field.load(x, component);
    return incoming.load(map.segment_of_ghost(x).slot(x, map.geometry.parity(x)),
                         map.along_axis_only ? 0 : component);
  }
};

}  // namespace quarkos::detail
