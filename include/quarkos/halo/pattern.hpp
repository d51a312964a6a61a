#pragma once

/// \file
/// Which ghosts come from which rank, and where they lie in a halo's buffers.
///
/// The ghosts are cut into segments, one for each offset on the rank grid. Each comes straight from
/// the rank that owns it, so corners and deep halos take one round of messages. All ranks have the
/// same segments, and a rank sends segment i to the rank at the opposite offset.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <quarkos/core/divisor.hpp>
#include <quarkos/core/launch.hpp>
#include <quarkos/field/options.hpp>
#include <quarkos/halo/options.hpp>

namespace quarkos::detail {

/// Buffers are counted in slots, one for each site, and in chunks of this many slots.
inline constexpr int chunk_slots = warp_size;

struct Segment {
  Box ghosts;         ///< in the receiver's coordinates
  Coords shift;       ///< from the sender's coordinates to the receiver's
  int axis;           ///< one that the segment lies beyond
  int first_slot;     ///< even sites come first, as a Checkerboard numbers them
  int odd_offset;     ///< from there to the odd sites; 0 if only one parity travels
  int slots;          ///< whole chunks
  int sender;         ///< of this rank's ghosts
  int receiver;       ///< of this rank's sites
  bool to_this_rank;  ///< then it needs no message

  /// The slot of a ghost of the given parity.
  KOKKOS_FORCEINLINE_FUNCTION int slot(const Coords& x, Parity parity) const {
    return first_slot + (parity == Parity::odd ? odd_offset : 0) +
           static_cast<int>(ghosts.index(x) / 2);
  }

  /// Sets x to the site of `sites` that travels in a slot. False if the slot is padding.
  KOKKOS_FORCEINLINE_FUNCTION bool site(int slot, const Checkerboard& sites, Parity travelling,
                                        Coords& x) const {
    int index = slot - first_slot;
    Parity parity = travelling;
    if (travelling == Parity::both) {
      parity = index < odd_offset ? Parity::even : Parity::odd;
      if (parity == Parity::odd) index -= odd_offset;
    }
    if (index >= sites.count(parity)) return false;
    x = sites.site(parity, index);
    return true;
  }
};

struct Chunk {
  int segment;
  int first_slot;
};

struct HaloPattern {
  /// Checks the options against the field.
  HaloPattern(const FieldBase& field, bool directed, const HaloOptions& options);

  std::vector<Segment> segments;  ///< those beyond a time face alone come last
  /// In the order that kernels take them: that of their sites in the sender's field, with the time
  /// faces' last. Faces and corners overlap there, and so share what the cache has fetched.
  std::vector<Chunk> chunks;
  Box offsets;                         ///< on the rank grid, that the ghosts reach
  std::vector<int> segment_of_offset;  ///< −1 where there is none
  int slots_before_time_faces = 0;
  int slots = 0;
  int components = 0;  ///< in a slot
};

/// Collective. Ranks with different patterns would wait for messages that never come.
void require_same_on_all_ranks(const Lattice& lattice, const HaloOptions& options,
                               std::size_t slot_bytes);

}  // namespace quarkos::detail
