#pragma once

/// \file
/// Fills, empties and reads the buffers of a folded field, a position at a time.

#include <cstring>

#include <quarkos/field/detail/storage.hpp>
#include <quarkos/halo/detail/buffer.hpp>

namespace quarkos::detail {

/// A call fills a chunk, which is whole blocks, so no two threads share a pack.
template <class Local, class Operation, class Codec, class Slots>
struct PackFoldedHalo {
  using T = typename Slots::stored_type;
  using Sites = typename decltype(Local::storage)::Sites;
  static constexpr int slots_in_a_call = chunk_slots;

  Local field;
  Operation operation;
  Codec codec;
  void* const* targets;
  int components;
  SlotMap map;
  PackFrame frame{map.fold, map.geometry.local_extents, 1};

  KOKKOS_FUNCTION void operator()(std::int64_t call) const {
    const Chunk chunk = map.chunks[call];
    const Segment& segment = map.segments[chunk.segment];
    if (!map.travelling.contains(segment.faces)) return;
    const Slots buffer{static_cast<T*>(targets[chunk.segment]), components};
    const int width = 1 << segment.lane_bits;
    const LaneMask one_position = Sites::all_lanes >> (Slots::lanes - width);
    const auto lane_of_slot = pack_at<LaneNumbers<T>>(segment.lane_of_slot);
    const int first = chunk.first_slot - segment.first_slot;
    const SentPosition* sent = map.sent + segment.first_sent + (first >> segment.lane_bits);
    for (int n = first; n < first + chunk_slots && !sent->is_padding(); n += width, ++sent) {
      const Sites sites(frame, sent->position, Sites::all_lanes);
      const Permutation<T> permute(lane_of_slot + sent->first_lane);
      const int lane = n & (Slots::lanes - 1);
      for (int c = 0; c < components; ++c) {
        const auto record = packed(sites, segment, map.component(chunk.segment, c, components));
        Pack<T>* packs = buffer.packs(n, c);
        // A block's first position need not read it: the other lanes are filled later, or padding.
        merge_lanes<Slots::record_size>(packs, Blend<T>(one_position << lane), &record[0], permute,
                                        lane == 0 ? &record[0] : packs);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION auto packed(const Sites& x, [[maybe_unused]] const Segment& segment,
                                          int component) const {
    if constexpr (std::is_same_v<Operation, Unchanged>) {
      return field.storage.packs_of(field.storage.map.place_of(x), component);
    } else {
      return codec.encode(
          operation(field, step_from(x, 0, 0), component, segment.axis, 2 * segment.side - 1), x,
          component);
    }
  }
};

/// The segments below and above share a border's packs, so each writes its own lanes alone.
template <class Storage, class Slots>
struct UnpackFoldedHalo {
  static constexpr int slots_in_a_call = chunk_slots;

  Storage field;
  Slots incoming;
  SlotMap map;
  PackFrame frame{map.fold, map.geometry.local_extents, 1};

  KOKKOS_FUNCTION void operator()(std::int64_t call) const {
    const Chunk chunk = map.chunks[call];
    const Segment& segment = map.segments[chunk.segment];
    if (!map.travelling.contains(segment.faces)) return;
    constexpr int size = Slots::record_size;
    const int first = chunk.first_slot - segment.first_slot;
    for (int n = first; n < first + chunk_slots; n += 1 << segment.lane_bits) {
      Coords x;
      if (!segment.site<true>(n, segment.ghosts.lower, map.geometry.origin.sum(), map.parity, x))
        continue;
      LaneMask sites = 0;  // among the position's slots; the others are beyond a ragged end
      for (int i = 0; i < 1 << segment.lane_bits; ++i) {
        if (segment.ghosts.contains(x + frame.lane_origin[segment.lane_of_slot[i]]))
          sites |= 1U << i;
      }
      const auto to = field.place(x, 0);
      for (int c = 0; c < incoming.components; ++c) {
        auto* block =
            to.block + map.component(chunk.segment, c, incoming.components) * size * Slots::lanes;
        const auto from = incoming.place(segment.first_slot + n, c);
        if (sites == Storage::Sites::all_lanes) {
          std::memcpy(block, from.block, size * Slots::lanes * sizeof *block);
          continue;
        }
        for (LaneMask left = sites; left != 0; left &= left - 1) {
          const int i = lowest_bit(left);
          copy_lane<size>(block + to.lane + segment.lane_of_slot[i], from.block + from.lane + i);
        }
      }
    }
  }
};

/// Reads the ghosts beyond single faces.
class FaceReader {
 public:
  FaceReader(const HaloPattern& pattern, const Coords& local_extents)
      : m_extents(local_extents), m_lowest(pattern.reach.lower) {
    for (int axis = 0; axis < 4; ++axis) m_layers[axis] = pattern.layers[axis].data();
  }

  /// Puts the lanes that `steps` take beyond a face into a copy of `packs` in `spare`, points
  /// `packs` at the result, and says which lanes those are. `packs` may be null.
  template <class Slots, class Real, class T>
  KOKKOS_FORCEINLINE_FUNCTION LaneMask merge(const Pack<T>*& packs, const Slots& incoming,
                                             const SitePack<Real>& x, int axis, int steps,
                                             int component, Pack<T>* spare) const {
    constexpr int size = Slots::record_size;
    const Fold& fold = x.frame->fold;
    const int parts = fold.parts[axis];
    const int inwards = steps < 0 ? 1 : -1;
    LaneMask merged = 0;
    for (int part = steps < 0 ? 0 : parts - 1; 0 <= part && part < parts; part += inwards) {
      const int at = x.position[axis] + steps + part * fold.span[axis];
      if (steps < 0 ? 0 <= at : at < m_extents[axis]) break;
      const LaneMask lanes = x.frame->lanes_of_part[axis][part];
      if ((lanes & x.active) == 0) continue;
      const FaceLayer& layer = m_layers[axis][at - m_lowest[axis]];
      const int slot = layer.slot(x.position, axis);
      const Pack<T>* ghosts = incoming.packs(slot, component);
      prefetch<size * sizeof(Pack<T>)>(ghosts, 2 * incoming.components);
      merged |= lanes & x.active;
      if (parts > 1) {
        const Permutation<T> permute(pack_at<LaneNumbers<T>>(layer.slot_of_lane) + slot);
        merge_lanes<size>(spare, Blend<T>(lanes), ghosts, permute,
                          packs != nullptr ? packs : ghosts);
      }
      packs = parts > 1 ? spare : ghosts;
    }
    return merged;
  }

 private:
  Coords m_extents;
  Coords m_lowest;
  const FaceLayer* m_layers[4] = {};
};

}  // namespace quarkos::detail
