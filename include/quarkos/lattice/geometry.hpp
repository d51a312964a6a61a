#pragma once

/// \file
/// Index maps that kernels can capture. All coordinates are local: the rank's first site is 0.

#include <cstdint>

#include <quarkos/lattice/coords.hpp>

namespace quarkos {

/// Numbers the even and the odd sites of a box separately, with x fastest, as MILC does.
///
/// Lexicographic neighbours 2k and 2k + 1 differ in parity whatever the extents, so half the
/// lexicographic index numbers each parity. An odd volume gives the first site's parity one more.
struct Checkerboard {
  Box box;
  int origin_parity;  ///< of local site 0

  KOKKOS_FORCEINLINE_FUNCTION Parity parity(const Coords& x) const {
    return static_cast<Parity>((x.sum() + origin_parity) & 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count(Parity of) const {
    if (of == Parity::both) return box.volume();
    return (box.volume() + (parity(box.lower) == of ? 1 : 0)) / 2;
  }

  /// The number of x among the sites of its parity.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t index(const Coords& x) const { return box.index(x) / 2; }

  /// The inverse of index(), for `of` even or odd.
  KOKKOS_FORCEINLINE_FUNCTION Coords site(Parity of, std::int64_t index) const {
    const Coords x = box.site(2 * index);
    if (parity(x) == of) return x;
    return x[0] + 1 < box.upper[0] ? hop(x, 0) : box.site(2 * index + 1);
  }
};

/// Numbers the even and the odd sites of a box that lie outside an inner box.
struct Shell {
  Checkerboard all;
  Box inner;

  KOKKOS_INLINE_FUNCTION std::int64_t count(Parity of) const {
    return all.count(of) - Checkerboard{inner, all.origin_parity}.count(of);
  }

  /// For `of` even or odd. The slabs below and above t come first, then the rest of those of z, and
  /// so on.
  KOKKOS_INLINE_FUNCTION Coords site(Parity of, std::int64_t index) const {
    Checkerboard rest = all;
    for (int face = inner.volume() > 0 ? 7 : -1; face >= 0; --face) {
      const int axis = face / 2;
      Checkerboard slab = rest;
      if (face % 2 == 1) {
        rest.box.lower[axis] = slab.box.upper[axis] = inner.lower[axis];
      } else {
        rest.box.upper[axis] = slab.box.lower[axis] = inner.upper[axis];
      }
      if (index < slab.count(of)) return slab.site(of, index);
      index -= slab.count(of);
    }
    return rest.site(of, index);
  }
};

/// Where this rank's sites lie in the whole lattice.
struct Geometry {
  Coords extents;        ///< of the whole lattice
  Coords local_extents;  ///< the same on every rank
  Coords origin;         ///< global coordinates of local site 0

  KOKKOS_FORCEINLINE_FUNCTION Box local_box() const { return {{}, local_extents}; }

  KOKKOS_FORCEINLINE_FUNCTION Parity parity(const Coords& x) const { return sites().parity(x); }

  /// The global coordinates of a local site or of a ghost.
  KOKKOS_FORCEINLINE_FUNCTION Coords global(const Coords& x) const {
    Coords at = x + origin;
    for (int axis = 0; axis < 4; ++axis) at[axis] = detail::wrap(at[axis], extents[axis]);
    return at;
  }

  /// x + nx (y + ny (z + nz t)) in global coordinates.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t global_index(const Coords& x) const {
    return Box{{}, extents}.index(global(x));
  }

  /// The index map of this rank's sites.
  KOKKOS_FORCEINLINE_FUNCTION Checkerboard sites() const { return sites(local_box()); }
  KOKKOS_FORCEINLINE_FUNCTION Checkerboard sites(const Box& box) const {
    return {box, origin.sum() & 1};
  }

  /// The index map of this rank's outermost `depth` layers on one side, at most all that it has.
  KOKKOS_INLINE_FUNCTION Checkerboard face(Axis axis, Side side, int depth = 1) const {
    const int extent = local_extents[static_cast<int>(axis)];
    if (depth > extent) depth = extent;
    return layers(axis, side == Side::lower ? 0 : extent - depth, depth);
  }

  /// The index map of the `depth` layers beyond one side.
  KOKKOS_INLINE_FUNCTION Checkerboard ghosts(Axis axis, Side side, int depth = 1) const {
    return layers(axis, side == Side::lower ? -depth : local_extents[static_cast<int>(axis)],
                  depth);
  }

  /// The index map of the sites whose stencil, `depth` deep on each axis, needs no ghosts.
  KOKKOS_INLINE_FUNCTION Checkerboard interior(const Coords& depth) const {
    return sites(local_box().grown(Coords{} - depth));
  }

  /// The index map of the other local sites.
  KOKKOS_INLINE_FUNCTION Shell boundary(const Coords& depth) const {
    return {sites(), interior(depth).box};
  }

 private:
  KOKKOS_INLINE_FUNCTION Checkerboard layers(Axis axis, int first, int count) const {
    Box box = local_box();
    box.lower[static_cast<int>(axis)] = first;
    box.upper[static_cast<int>(axis)] = first + count;
    return sites(box);
  }
};

}  // namespace quarkos
