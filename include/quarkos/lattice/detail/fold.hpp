#pragma once

/// \file
/// How host kernels see several sites as one.
///
/// The local box is cut into as many equal parts as a SIMD pack has lanes. A pack holds the same
/// site of every part, so its neighbour is again a whole pack, except at a part's edge. Lanes that
/// fall outside the box, where the extents do not divide, are masked.

#include <quarkos/algebra/detail/permutation.hpp>
#include <quarkos/lattice/lattice.hpp>

namespace quarkos::detail {

struct Fold {
  Coords parts;  ///< along each axis; powers of two, and lanes count them with x fastest
  Coords span;   ///< a part's extents; even where parts > 1, so that lanes agree in parity

  /// Along a cut axis, the first and last part also hold the sites beyond their ends of the box.
  KOKKOS_FORCEINLINE_FUNCTION int part_of(int axis, int x) const {
    int part = 0;
    for (int bit = parts[axis] / 2; bit > 0; bit /= 2) {
      if (x >= (part + bit) * span[axis]) part += bit;
    }
    return part;
  }

  /// How many lanes lie between two parts that follow each other along an axis.
  KOKKOS_FORCEINLINE_FUNCTION int lane_step(int axis) const {
    return (axis > 0 ? parts[0] : 1) * (axis > 1 ? parts[1] : 1) * (axis > 2 ? parts[2] : 1);
  }

  /// The positions within a part that some site of `box` has.
  Box positions(const Box& box) const;
};

/// The fold into `lanes` parts with the fewest idle lanes and part edges.
Fold choose_fold(const Lattice& lattice, int lanes);

/// What all the packs of one kernel launch share.
struct PackFrame {
  static constexpr int max_lanes = Pack<float>::lanes;

  PackFrame(const Fold& fold, const Coords& local_extents, int fastest_axis);

  /// The lanes whose site at `position` lies in `box` and is stored in that lane.
  KOKKOS_INLINE_FUNCTION LaneMask lanes_in(const Box& box, const Coords& position) const {
    LaneMask mask = ~LaneMask{0};
    for (int axis = 0; axis < 4; ++axis) {
      const int last = fold.parts[axis] - 1;
      const int at = position[axis];
      LaneMask along_axis = 0;
      for (int part = at < fold.span[axis] ? 0 : last; part <= (at < 0 ? 0 : last); ++part) {
        const int x = at + part * fold.span[axis];
        if (box.lower[axis] <= x && x < box.upper[axis]) along_axis |= lanes_of_part[axis][part];
      }
      mask &= along_axis;
    }
    return mask;
  }

  Fold fold;
  int fastest_axis;        ///< along which the launch moves from pack to pack
  Coords ragged_end = {};  ///< the position at which the box ends inside a part, or 0
  Coords lane_origin[max_lanes] = {};
  LaneMask lanes_of_part[4][max_lanes] = {};
};

/// Coords in one register, where a hop along any axis and a test of all four are single steps.
using Quad = Pack<int, 4>;

/// The sites of one pack. Kernels treat it as they treat Coords.
template <class Real>
struct SitePack {
  Coords position;  ///< within each part; hops may take it outside
  Coords limit;     ///< below which no active lane has left its part
  LaneMask active;
  const PackFrame* frame;

  static constexpr LaneMask all_lanes = (LaneMask{1} << Pack<Real>::lanes) - 1;

  KOKKOS_FORCEINLINE_FUNCTION SitePack(const PackFrame& frame, const Coords& position,
                                       LaneMask active)
      : position(position), active(active), frame(&frame) {
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int end = frame.ragged_end[axis];
      limit[axis] = 0 < end && position[axis] < end ? end : frame.fold.span[axis];
    }
  }

  // A trivial copy loads `active` and `frame` as one vector, and stalls if they were just stored.
  // NOLINTBEGIN(modernize-use-equals-default)
  KOKKOS_FORCEINLINE_FUNCTION SitePack(const SitePack& other)
      : position(other.position), limit(other.limit), active(other.active), frame(other.frame) {}
  // NOLINTEND(modernize-use-equals-default)
  SitePack& operator=(const SitePack&) = default;

  /// Whether the site of every active lane, `steps` further along an axis, is still in that lane's
  /// part, and not in a border or beyond a wrap.
  KOKKOS_FORCEINLINE_FUNCTION bool stays_in_part(int axis, int steps = 0) const {
    return static_cast<unsigned>(position[axis] + steps) < static_cast<unsigned>(limit[axis]);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool stays_in_part() const {
    const auto at = pack_at<Quad>(position.values);
    return (where_negative(at) | where_negative(pack_at<Quad>(limit.values) - 1 - at)) == 0;
  }
};

/// A pack that knows which one its thread visits next. Its kernel says what to prefetch for that
/// one.
template <class Real>
struct LookingPack : SitePack<Real> {
  Coords to_next;
};

// The operations below take either kind of site, so that a kernel is written once.

using quarkos::hop;
template <class Sites>
requires requires(Sites x) { x.frame; }
KOKKOS_FORCEINLINE_FUNCTION Sites hop(Sites x, int axis, int steps = 1) {
  const Quad moved =
      pack_at<Quad>(x.position.values) + (ones_where_equal(own_lanes<Quad>(), Quad(axis)) & steps);
  std::memcpy(x.position.values, &moved.v, sizeof moved.v);
  return x;
}

/// hop() from a site that is known to be local, which takes a third of the instructions to find.
template <class Site>
struct Stepped {
  const Site& from;
  int axis;
  int steps;

  KOKKOS_FORCEINLINE_FUNCTION operator Site() const { return hop(from, axis, steps); }
};

template <class Site>
KOKKOS_FORCEINLINE_FUNCTION Stepped<Site> step_from(const Site& x, int axis, int steps) {
  return {x, axis, steps};
}

KOKKOS_FORCEINLINE_FUNCTION Coords position(const Coords& x) { return x; }
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Coords position(const SitePack<Real>& x) {
  return x.position;
}

/// Calls `visit(lane, coords)` for each site.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_lane(const Coords& x, const Visit& visit) {
  visit(0, x);
}
template <class Real, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_lane(const SitePack<Real>& x, const Visit& visit) {
  for (int lane = 0; lane < Pack<Real>::lanes; ++lane) {
    if ((x.active >> lane & 1U) != 0) visit(lane, x.position + x.frame->lane_origin[lane]);
  }
}

/// Masks the sites of x that are not on the wanted side of the box, and says if any are left.
KOKKOS_FORCEINLINE_FUNCTION bool keep_where(const Coords& x, const Box& box, bool inside) {
  return box.contains(x) == inside;
}
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION bool keep_where(SitePack<Real>& x, const Box& box, bool inside) {
  LaneMask kept = 0;
  if (x.stays_in_part()) {
    kept = x.frame->lanes_in(box, x.position);
  } else {
    for_each_lane(x, [&](int lane, const Coords& y) { kept |= LaneMask{box.contains(y)} << lane; });
  }
  x.active &= inside ? kept : ~kept;
  return x.active != 0;
}
template <class Site>
KOKKOS_FORCEINLINE_FUNCTION bool keep_inside(Site& x, const Box& box) {
  return keep_where(x, box, true);
}
template <class Site>
KOKKOS_FORCEINLINE_FUNCTION bool keep_outside(Site& x, const Box& box) {
  return keep_where(x, box, false);
}

/// σ(x) = (−1)^(x + y + z + t), which all lanes of a pack share.
template <class Real, class Site>
KOKKOS_FORCEINLINE_FUNCTION Real parity_sign(const Site& x, int origin_parity) {
  return ((position(x).sum() + origin_parity) & 1) == 0 ? Real{1} : Real{-1};
}

}  // namespace quarkos::detail
