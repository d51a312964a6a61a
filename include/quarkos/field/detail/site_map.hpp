#pragma once

#include <cstdint>

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/detail/storage_order.hpp>

namespace quarkos::detail {

/// Where a site is stored, or each site of a pack.
template <class Integer>
struct SlotOf {
  Integer block;
  Integer lane;
};
using Slot = SlotOf<int>;

/// The box that a field stores, and how.
///
/// A folded axis is a ring: the local sites, the ghosts above them, and those below. The parts hold
/// the start of the ring. The rest is folded too, into a few positions after theirs, so that a
/// border fills all lanes. There the parts run backwards, which leaves the ghosts of an axis of two
/// parts in the lanes that read them.
struct StorageShape {
  Coords extents;  ///< without the border
  Coords border;
  Fold fold;
  int block_sites;  ///< consecutive sites in a block: 1 if the lanes come from the fold
  int origin_parity;
  Parity parity = Parity::both;
  int padding = 0;           ///< unused sites after each parity
  bool checkerboard = true;  ///< false stores all sites together, in lexicographic order

  /// The positions along each axis, the border's included.
  Coords stored_extents() const;
  /// Which of those along t holds a time slice, if t is not cut.
  int position_of_time(int t) const {
    return folded() ? wrap(t, stored_extents()[3]) : t + border[3];
  }
  bool folded() const { return fold.parts.product() > 1; }
  int halves() const { return checkerboard && parity == Parity::both ? 2 : 1; }
  std::int64_t blocks_per_half() const;
  std::int64_t blocks() const { return halves() * blocks_per_half(); }
};

/// Finds a site's block and lane. Coordinates wrap around the stored box, so an axis without a
/// border is periodic, and no coordinates lead outside the storage.
class SiteMap {
 public:
  SiteMap() = default;

  /// Along axes where `ignore_border` is not 0, coordinates wrap around the interior instead.
  explicit SiteMap(const StorageShape& shape, const Coords& ignore_border = {});

  /// For layouts whose blocks are `Lanes` consecutive sites.
  ///
  /// The borders below and above x are boxes of their own, after the rest. Within the rows, they
  /// would misalign them and lie scattered in slivers that take a GPU twice as long to fill.
  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Slot locate(const Coords& x) const {
    int row = m_base;
    QUARKOS_UNROLL
    for (int axis = 1; axis < 4; ++axis) row += wrapped(axis, x[axis]) * m_stride[axis];
    return slot<Lanes>(x.sum(), in_row(row, wrapped(0, x[0]) - m_inset[0]));
  }

  /// The same by a few additions to the index of the local site, which all its hops share.
  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Slot locate(const Stepped<Coords>& x) const {
    constexpr int longest_hop = 4;
    if (x.steps < -longest_hop || longest_hop < x.steps) return locate<Lanes>(Coords(x));
    int row = m_local_base;
    int along_row = x.from[0];
    QUARKOS_UNROLL
    for (int axis = 1; axis < 4; ++axis) row += x.from[axis] * m_stride[axis];
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (axis != x.axis) continue;
      const int period = m_period[axis].value();
      const int at = x.from[axis] + m_inset[axis];
      int moved = x.steps;
      // An axis that wraps has at least two sites.
      if (x.steps > 0 && at + moved >= period) moved -= period;
      if (x.steps > 2 && at + moved >= period) moved -= period;
      if (x.steps < 0 && at + moved < 0) moved += period;
      if (x.steps < -2 && at + moved < 0) moved += period;
      if (axis == 0) along_row += moved;
      if (axis != 0) row += moved * m_stride[axis];
    }
    const bool leaves_row = x.axis == 0 && x.steps != 0;
    return slot<Lanes>(x.from.sum() + x.steps,
                       leaves_row ? in_row(row, along_row) : row * m_fold.span[0] + along_row);
  }

  /// For folded layouts.
  KOKKOS_FORCEINLINE_FUNCTION Slot locate_folded(const Coords& x) const {
    int index = 0;
    int lane = 0;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const auto [position, part] = in_ring(axis, wrapped(axis, x[axis]) - m_inset[axis]);
      index += position * m_stride[axis];
      lane += part << m_lane_bits[axis];
    }
    return {place(x.sum(), index), lane};
  }

  /// The same for the active lanes of any pack. Axes contribute independently.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto locate_lanes(const SitePack<Real>& x) const {
    using Numbers = LaneNumbers<Real>;
    int shared = 0;
    Numbers index(0);
    auto lanes = own_lanes<Numbers>();
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (x.stays_in_part(axis)) {
        shared += x.position[axis] * m_stride[axis];
        continue;
      }
      const int first = wrapped(axis, x.position[axis]);
      if (!is_cut(axis)) {
        shared += around_ring(axis, first - m_inset[axis]) * m_stride[axis];
        continue;
      }
      const Numbers own = own_lanes<Numbers>() >> m_lane_bits[axis] & (m_fold.parts[axis] - 1);
      const Numbers period(m_period[axis].value());
      const Numbers at = first + own * m_fold.span[axis];
      const auto [position, part] =
          in_ring(axis, if_at_least(at, period, at - period, at) - m_inset[axis]);
      index += position * m_stride[axis];
      lanes += (part - own) << m_lane_bits[axis];
    }
    return SlotOf<Numbers>{place(x.position.sum(), index + shared), lanes};
  }

  /// The same for a pack of local sites that has another fold.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto locate_refolded(const SitePack<Real>& x) const {
    using Numbers = LaneNumbers<Real>;
    const Fold& fold = x.frame->fold;
    Numbers index(0);
    Numbers lanes(0);
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const Numbers own =
          own_lanes<Numbers>() >> lowest_bit(fold.lane_step(axis)) & (fold.parts[axis] - 1);
      const auto [position, part] = in_ring(axis, x.position[axis] + own * fold.span[axis]);
      index += position * m_stride[axis];
      lanes += part << m_lane_bits[axis];
    }
    return SlotOf<Numbers>{place(x.position.sum(), index), lanes};
  }

  /// The block of a pack that stays in its parts, or of the one `steps` from it.
  KOKKOS_FORCEINLINE_FUNCTION int place_in_part(const Coords& x, int axis = 0,
                                                int steps = 0) const {
    int index = steps * m_stride[axis];
    QUARKOS_UNROLL
    for (int i = 0; i < 4; ++i) index += x[i] * m_stride[i];
    return place(x.sum() + steps, index);
  }

  /// The block of a local pack.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION int place_of(const SitePack<Real>& x) const {
    return place_in_part(x.position);
  }
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION int place_of(const NumberedPack<Real>& x) const {
    if (m_has_border) return place_beside_border(*x.order, x.parity, x.number);
    return x.parity * m_odd_offset + x.number;
  }

  /// Whether an axis wraps and its parts fill it. Lanes that leave their parts then all enter the
  /// next.
  KOKKOS_FORCEINLINE_FUNCTION bool rotates(int axis) const {
    return m_inset[axis] == 0 && m_fold.span[axis] * m_fold.parts[axis] == m_period[axis].value();
  }

  /// For such an axis: gives the position within a part of one beyond it, and moves the `lanes`.
  template <class Numbers>
  KOKKOS_FORCEINLINE_FUNCTION int rotate(int axis, int position, Numbers& lanes) const {
    const int span = m_fold.span[axis];
    int parts = position < 0 ? -1 : 1;
    if (static_cast<unsigned>(position - parts * span) >= static_cast<unsigned>(span))
      parts = divide_down(position, span);
    const int step = 1 << m_lane_bits[axis];
    const int digit = (m_fold.parts[axis] - 1) * step;
    lanes = (lanes & ~digit) + ((lanes + parts * step) & digit);
    return position - parts * span;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_cut(int axis) const { return m_fold.parts[axis] > 1; }

  /// How many blocks lie between two packs that are two steps apart along an axis.
  KOKKOS_FORCEINLINE_FUNCTION int blocks_in_two_steps(int axis) const {
    return 2 * m_stride[axis] >> m_halving;
  }

 private:
  /// A call, or the compiler would find the position whether or not it is needed.
  QUARKOS_RARE_FUNCTION int place_beside_border(const StorageOrder& order, int parity,
                                                int number) const {
    return place_in_part(order.position(parity, number));
  }

  template <class Integer>
  struct InPart {
    Integer position;
    Integer part;
  };

  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION Integer around_ring(int axis, const Integer& x) const {
    const int ring = m_fold.parts[axis] * (m_fold.span[axis] + m_border_span[axis]);
    return if_at_least(x, Integer(0), x, x + ring);
  }

  /// For a coordinate within the stored box.
  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION InPart<Integer> in_ring(int axis, const Integer& x) const {
    const Integer span(m_fold.span[axis]);
    if (m_inset[axis] == 0) return divide(axis, x, span);
    const Integer at = around_ring(axis, x);
    const Integer parts_end(m_fold.parts[axis] * m_fold.span[axis]);
    const auto choose = [&](const Integer& after_parts, const Integer& in_parts) {
      return if_at_least(at, parts_end, after_parts, in_parts);
    };
    const InPart<Integer> found =
        divide(axis, choose(at - parts_end, at), choose(m_border_span[axis], span));
    return {choose(found.position + span, found.position),
            choose(m_fold.parts[axis] - 1 - found.part, found.part)};
  }

  /// Into parts of that `length`.
  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION InPart<Integer> divide(int axis, Integer x,
                                                     const Integer& length) const {
    Integer part(0);
    for (int bit = lowest_bit(m_fold.parts[axis]) - 1; bit >= 0; --bit) {
      const Integer step = length << bit;
      part = if_at_least(x, step, part + (1 << bit), part);
      x = if_at_least(x, step, x - step, x);
    }
    return {x, part};
  }

  KOKKOS_FORCEINLINE_FUNCTION int in_row(int row, int x) const {
    return static_cast<unsigned>(x) < static_cast<unsigned>(m_fold.span[0])
               ? row * m_fold.span[0] + x
               : row * m_inset[0] + x + (x < 0 ? m_below_x : m_above_x);
  }

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Slot slot(int coordinate_sum, int index) const {
    const auto at = static_cast<unsigned>(place(coordinate_sum, index));
    return {static_cast<int>(at / Lanes), static_cast<int>(at % Lanes)};
  }

  KOKKOS_FORCEINLINE_FUNCTION int wrapped(int axis, int x) const {
    // A host predicts this branch, and a GPU would diverge on it.
    const auto at = static_cast<unsigned>(x + m_inset[axis]);
    if (!on_device && at < static_cast<unsigned>(m_period[axis].value()))
      return static_cast<int>(at);
    return m_period[axis].remainder(x + m_bias[axis]);
  }

  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION Integer place(int coordinate_sum, const Integer& index) const {
    return ((coordinate_sum + m_origin_parity) & 1) * m_odd_offset + (index >> m_halving);
  }

  Divisor m_period[4];
  Coords m_bias{};  // makes coordinates positive, and the lowest a multiple of the period
  Coords m_stride{};
  int m_base = 0;
  int m_local_base = 0;  // as m_base, for coordinates that need no wrapping
  int m_origin_parity = 0;
  int m_odd_offset = 0;
  int m_halving = 0;
  Coords m_inset{};  // the border inside the period
  Fold m_fold{};
  Coords m_border_span{};  // the positions that follow those of a part
  Coords m_lane_bits{};    // below an axis' own, in the number of a lane
  bool m_has_border = false;
  int m_below_x = 0;
  int m_above_x = 0;
};

}  // namespace quarkos::detail
