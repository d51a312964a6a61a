#pragma once

/// \file
/// Which ghosts come from which rank, and where they lie in a halo's buffers.
///
/// The ghosts are cut into segments, one for each offset on the rank grid. Each comes straight from
/// the rank that owns it, so corners and deep halos take one round of messages. All ranks have the
/// same segments, and a rank sends segment i to the rank at the opposite offset.
///
/// A segment of a folded field keeps the fold along the axes that it does not cross. The lanes of
/// one position follow each other, so they are packed and read together.

#include <cstdint>
#include <functional>
#include <vector>

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/field/options.hpp>
#include <quarkos/halo/options.hpp>
#include <quarkos/lattice/detail/fold.hpp>
#include <quarkos/runtime/detail/launch.hpp>

namespace quarkos::detail {

/// Buffers are counted in slots, one for each site, and in chunks of this many slots.
inline constexpr int chunk_slots = warp_size;

/// The slots for one parity of a box of `sites`.
KOKKOS_FORCEINLINE_FUNCTION constexpr int slots_for_a_parity(unsigned sites) {
  return static_cast<int>(divide_up<unsigned>(sites, 2 * chunk_slots) * chunk_slots);
}

struct Segment {
  Box ghosts;          ///< in the receiver's coordinates
  Coords shift;        ///< from the sender's coordinates to the receiver's
  Divisor extents[3];  ///< of `positions`
  Faces faces;         ///< all that it lies beyond
  int axis;            ///< of the last of those faces
  int side;
  int first_slot;  ///< even sites come first, as a Checkerboard numbers them
  int odd_offset;  ///< from there to the odd sites; 0 if only one parity travels
  int slots;       ///< whole chunks
  int sender;      ///< of this rank's ghosts
  int receiver;    ///< of this rank's sites

  // For a folded field. Otherwise the positions are the ghosts.
  Box positions;     ///< within a part, along the axes that it does not cross
  int lane_bits;     ///< a position has 2 to this power slots
  int first_sent;    ///< among the pattern's `sent`, which has one for each position
  Coords lane_step;  ///< between two parts among those slots; 0 along the axes that it crosses
  /// The lane of a field's pack that each of those slots has, in part 0 of the axes that it
  /// crosses. The list repeats to fill a pack.
  int lane_of_slot[PackFrame::max_lanes];

  /// The first slot of a position of the given parity.
  template <bool Folded>
  KOKKOS_FORCEINLINE_FUNCTION int slot(const Coords& x, Parity parity) const {
    const auto index = static_cast<int>((Folded ? positions : ghosts).index(x) / 2);
    return first_slot + (parity == Parity::odd ? odd_offset : 0) +
           (Folded ? index << lane_bits : index);
  }

  /// Sets x to the position that travels in the segment's n-th slot, if its box starts at `corner`.
  /// False if the slot is padding.
  template <bool Folded>
  KOKKOS_FORCEINLINE_FUNCTION bool site(int n, const Coords& corner, int origin_parity,
                                        Parity travelling, Coords& x) const {
    int parity = static_cast<int>(travelling);
    if (travelling == Parity::both) {
      parity = n < odd_offset ? 0 : 1;
      n -= parity * odd_offset;
    }
    if constexpr (Folded) n >>= lane_bits;
    const int of_first = (within(2 * n).sum() + corner.sum() + origin_parity) & 1;
    const Coords at = within(2 * n + (of_first ^ parity));
    x = corner + at;
    return at[3] < (Folded ? positions : ghosts).extents()[3];
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Coords within(int index) const {
    Coords at;
    QUARKOS_UNROLL
    for (int i = 0; i < 3; ++i) at[i] = extents[i].pop_digit(index);
    at[3] = index;
    return at;
  }
};

/// Where the sender finds the sites of one position of a folded segment.
struct SentPosition {
  Coords position;  ///< within its part
  int first_lane;   ///< to add to `lane_of_slot`, or −1 for the padding at the end of a chunk

  KOKKOS_FORCEINLINE_FUNCTION bool is_padding() const { return first_lane < 0; }
};

struct Chunk {
  int segment;
  int first_slot;
};

/// How the pack kernel's threads are spread over the faces.
enum class PackOrder {
  by_source,     ///< as the sites lie in the field, where faces and corners overlap and share cache
  face_by_face,  ///< as the slots lie in the buffers
  interleaved,   ///< the faces take turns, which keeps the links to all neighbours busy
};

/// Finds the slot of a ghost beyond a single face by arithmetic alone, for a stencil's hops on a
/// field that is not folded.
struct FaceMap {
  Divisor extents[4];
  int area[4];  ///< of a layer across each axis
  int depth[4][2];
  int first_slot[4][2];  ///< a face's segments follow each other, the nearest first
  int origin_parity;
  int parities;  ///< that travel

  /// Whether x, which is local on the other axes, is a ghost of the halo.
  KOKKOS_FORCEINLINE_FUNCTION bool is_ghost(const Coords& x, int axis, int side) const {
    return depth[axis][side] > 0 && distance(x, axis, side) >= 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION int slot(const Coords& x, int axis, int side) const {
    const int extent = extents[axis].value();
    int layer = larger(distance(x, axis, side), 0);
    const int nearer_segments = extents[axis].quotient(layer);
    layer -= nearer_segments * extent;
    const int thickness = -larger(-extent, nearer_segments * extent - depth[axis][side]);

    int index = 0;
    QUARKOS_UNROLL
    for (int i = 3; i >= 0; --i) {
      index = i != axis ? index * extents[i].value() + along(x, i)
                        : index * thickness + (side == 0 ? thickness - 1 - layer : layer);
    }
    const int odd = (x.sum() + origin_parity) & (parities - 1);
    return first_slot[axis][side] +
           nearer_segments * parities * slots_for_a_parity(area[axis] * extent) +
           odd * slots_for_a_parity(area[axis] * thickness) + (index >> 1);
  }

 private:
  /// Layers between x and the face; negative on its local side.
  KOKKOS_FORCEINLINE_FUNCTION int distance(const Coords& x, int axis, int side) const {
    return side == 0 ? -1 - along(x, axis) : along(x, axis) - extents[axis].value();
  }
};

/// The same for a folded field, from a table: one layer of ghosts beyond a single face.
struct FaceLayer {
  Coords stride;      ///< between the segment's positions; 0 across the face
  int first_index;    ///< among those
  int first_slot[2];  ///< for an even and an odd sum of the coordinates within the layer
  int lane_bits;
  int slot_of_lane[PackFrame::max_lanes];  ///< from a position's first

  /// The first slot of the position in the layer that lies in line with x.
  KOKKOS_FORCEINLINE_FUNCTION int slot(const Coords& x, int axis) const {
    const int index =
        first_index + x[0] * stride[0] + x[1] * stride[1] + x[2] * stride[2] + x[3] * stride[3];
    return first_slot[(x.sum() - x[axis]) & 1] + (index >> 1 << lane_bits);
  }
};

/// For a stencil that reads only some components across each face: those, as many for all faces. A
/// ghost beyond several faces gets those of the last.
using ComponentsAcross = std::function<std::vector<int>(int axis, int side)>;

/// What a pattern needs to know of a field, beyond its options.
struct Cargo {
  bool directed;
  std::size_t record_bytes;  ///< of one component in a slot
  Fold fold;
  ComponentsAcross components_across;  ///< or none
};

struct HaloPattern {
  /// Checks the options against the field. With a `displacement`, the ghosts are those of the local
  /// box moved that far, and `faces` is of no use.
  HaloPattern(const FieldBase& field, const Cargo& cargo, const HaloOptions& options,
              const Coords& displacement);

  std::vector<Segment> segments;  ///< corners first, then the faces from lower x to upper t
  /// All chunks in each PackOrder, one order after the other. The time faces' come last, unless
  /// they are interleaved.
  std::vector<Chunk> chunks;
  Box offsets = {};                    ///< on the rank grid, that the ghosts reach
  std::vector<int> segment_of_offset;  ///< −1 where there is none
  /// The field's components that the slots of each segment hold. Empty if they hold all.
  std::vector<int> chosen_components;
  FaceMap faces = {};
  Box reach = {};
  std::vector<FaceLayer> layers[4];  ///< for each coordinate within `reach`, of a folded field
  std::vector<SentPosition> sent;    ///< of a folded field
  Coords has_ghosts = {};            ///< 0 on the axes that wrap
  int slots_before_time_faces = 0;
  int slots = 0;
  int components = 0;  ///< in a slot
};

/// A HaloPattern as kernels see it, in one round.
struct SlotMap {
  const Segment* segments;
  const Chunk* chunks;
  const int* segment_of_offset;
  const int* chosen_components;  ///< or null
  const SentPosition* sent;      ///< in host memory
  Box offsets;
  Geometry geometry;
  Fold fold;
  Coords has_ghosts;
  Parity parity;
  bool along_axis_only;
  Faces travelling;

  /// The slot of any ghost.
  template <bool Folded>
  KOKKOS_FORCEINLINE_FUNCTION int slot(Coords x) const {
    Coords offset;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int extent = geometry.local_extents[axis];
      offset[axis] = 0 <= x[axis] && x[axis] < extent ? 0 : divide_down(x[axis], extent);
    }
    const Segment& segment = segments[segment_of_offset[offsets.index(offset)]];
    int lane = 0;
    if constexpr (Folded) {
      for (int axis = 0; axis < 4; ++axis) {
        const int part = offset[axis] == 0 ? fold.part_of(axis, x[axis]) : 0;
        x[axis] -= part * fold.span[axis];
        lane += part * segment.lane_step[axis];
      }
    }
    return segment.slot<Folded>(x, geometry.parity(x)) + lane;
  }

  /// The field's component that is component c of the `count` in a segment's slots.
  KOKKOS_FORCEINLINE_FUNCTION int component(int segment, int c, int count) const {
    return chosen_components != nullptr ? chosen_components[segment * count + c] : c;
  }
};

}  // namespace quarkos::detail
