#pragma once

#include <cstdint>

#include <quarkos/algebra/detail/permutation.hpp>
#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/detail/fold.hpp>

namespace quarkos::detail {

struct Slot {
  int block;
  int lane;
};

/// The box that a field stores, and how.
struct StorageShape {
  Coords extents;  ///< without the border
  Coords border;
  Fold fold;
  int block_sites;  ///< consecutive sites in a block: 1 if the lanes come from the fold
  int origin_parity;
  Parity parity = Parity::both;
  int padding = 0;           ///< unused sites after each parity
  bool checkerboard = true;  ///< false stores all sites together, in lexicographic order

  /// Extents of one part with its border.
  Coords stored_extents() const { return fold.span + border + border; }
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
    int index = m_base;
    int lane = 0;
    int parity = x.sum();
    QUARKOS_UNROLL
    for (int axis = 3; axis >= 0; --axis) {
      const int at = wrapped(axis, x[axis]);
      const int part = m_fold.part_of(axis, at - m_inset[axis]);
      index += (at - part * m_fold.span[axis]) * m_stride[axis];
      parity += part * m_fold.span[axis];
      lane = lane * m_fold.parts[axis] + part;
    }
    return {place(parity, index), lane};
  }

  /// The block of a pack whose lanes are aligned.
  KOKKOS_FORCEINLINE_FUNCTION int place(const Coords& x) const {
    int index = m_base;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) index += wrapped(axis, x[axis]) * m_stride[axis];
    return place(x.sum(), index);
  }

  /// Whether every lane's site lies in its own part, and not in a border or beyond a wrap.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION bool stays_in_part(const SitePack<Real>& x, int axis,
                                                 int steps = 0) const {
    const int end = x.limit[axis] > 0 ? x.limit[axis] : m_fold.span[axis];
    return static_cast<unsigned>(x.position[axis] + steps) < static_cast<unsigned>(end);
  }

  /// The block of such a pack, or of the one `steps` from it.
  KOKKOS_FORCEINLINE_FUNCTION int place_in_part(const Coords& x, int axis = 0,
                                                int steps = 0) const {
    int index = m_local_base + steps * m_stride[axis];
    QUARKOS_UNROLL
    for (int i = 0; i < 4; ++i) index += x[i] * m_stride[i];
    return place(x.sum() + steps, index);
  }

  /// Whether an axis wraps and its parts fill it. Lanes that leave their parts then all enter the
  /// next.
  KOKKOS_FORCEINLINE_FUNCTION bool rotates(int axis) const { return m_lane_unit[axis] != 0; }

  /// For such an axis: gives the position within a part of one beyond it, and records the lanes'
  /// moves.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION int rotate(int axis, int position, Permutation<T>& moves) const {
    const int span = m_fold.span[axis];
    int parts = position < 0 ? -1 : 1;
    if (static_cast<unsigned>(position - parts * span) >= static_cast<unsigned>(span))
      parts = divide_down(position, span);
    moves.rotate((m_fold.parts[axis] - 1) * m_lane_unit[axis], parts * m_lane_unit[axis]);
    return position - parts * span;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_cut(int axis) const { return m_fold.parts[axis] > 1; }

  /// The block and lane of each site of any pack.
  KOKKOS_INLINE_FUNCTION void locate_lanes(const Coords& position, int* blocks, int* lanes) const {
    // Axes contribute independently, so each doubles the lanes known so far as often as it is cut.
    int known = 1;
    blocks[0] = m_base;
    lanes[0] = 0;
    for (int axis = 0; axis < 4; ++axis) {
      const int span = m_fold.span[axis];
      for (int from = m_fold.parts[axis] - 1; from >= 0; --from) {
        const int at = wrapped(axis, position[axis] + from * span);
        const int part = m_fold.part_of(axis, at - m_inset[axis]);
        for (int lane = 0; lane < known; ++lane) {
          blocks[from * known + lane] = blocks[lane] + (at - part * span) * m_stride[axis];
          lanes[from * known + lane] = lanes[lane] + part * known;
        }
      }
      known *= m_fold.parts[axis];
    }
    for (int lane = 0; lane < known; ++lane) blocks[lane] = place(position.sum(), blocks[lane]);
  }

  /// How many blocks lie between two packs that are two steps apart along an axis.
  KOKKOS_FORCEINLINE_FUNCTION int blocks_in_two_steps(int axis) const {
    return 2 * m_stride[axis] >> m_halving;
  }

 private:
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

  KOKKOS_FORCEINLINE_FUNCTION int place(int coordinate_sum, int index) const {
    return ((coordinate_sum + m_origin_parity) & 1) * m_odd_offset + (index >> m_halving);
  }

  Divisor m_period[4];
  Coords
      m_bias{};  // makes coordinates positive, and the lowest stored one a multiple of the period
  Coords m_stride{};
  int m_base = 0;
  int m_local_base = 0;  // as m_base, for coordinates that need no wrapping
  int m_origin_parity = 0;
  int m_odd_offset = 0;
  int m_halving = 0;
  Coords m_inset{};  // the border inside the period
  Fold m_fold{};
  Coords m_lane_unit{};  // the lanes between two parts of an axis that rotates, or else 0
  int m_below_x = 0;
  int m_above_x = 0;
};

}  // namespace quarkos::detail
