#pragma once

/// \file
/// Coordinates, boxes of sites, and the names of axes, sides and parities.

#include <cstdint>
#include <ostream>

#include <quarkos/base/kokkos.hpp>

namespace quarkos {

/// Link directions and coordinates are numbered 0 to 3 in this order.
enum class Axis { x, y, z, t };
enum class Side { lower, upper };

/// A site is even if its global x + y + z + t is.
enum class Parity { even, odd, both };

KOKKOS_INLINE_FUNCTION constexpr Parity opposite(Parity parity) {
  if (parity == Parity::both) return parity;
  return parity == Parity::even ? Parity::odd : Parity::even;
}

/// Whether the sites of `whole` include those of `part`.
KOKKOS_INLINE_FUNCTION constexpr bool covers(Parity whole, Parity part) {
  return whole == Parity::both || whole == part;
}

inline std::ostream& operator<<(std::ostream& out, Parity parity) {
  if (parity == Parity::both) return out << "even and odd";
  return out << (parity == Parity::even ? "even" : "odd");
}

/// One integer for each of x, y, z and t: a site, a lattice's extents, a border's depths.
struct Coords {
  int values[4];

  KOKKOS_FORCEINLINE_FUNCTION constexpr int& operator[](int axis) { return values[axis]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr int operator[](int axis) const { return values[axis]; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr int sum() const {
    return values[0] + values[1] + values[2] + values[3];
  }
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t product() const {
    return std::int64_t{values[0]} * values[1] * values[2] * values[3];
  }

  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Coords operator+(const Coords& a, const Coords& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Coords operator-(const Coords& a, const Coords& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr bool operator==(const Coords& a, const Coords& b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
  }
  friend std::ostream& operator<<(std::ostream& out, const Coords& a) {
    return out << a[0] << ',' << a[1] << ',' << a[2] << ',' << a[3];
  }
};

/// The site `steps` away along `axis`. It may lie outside the lattice: accessors wrap it.
KOKKOS_FORCEINLINE_FUNCTION constexpr Coords hop(const Coords& x, int axis, int steps = 1) {
  // An array that is indexed at run time would leave a GPU's registers.
  return x + Coords{axis == 0 ? steps : 0, axis == 1 ? steps : 0, axis == 2 ? steps : 0,
                    axis == 3 ? steps : 0};
}

/// The sites with lower <= x < upper on every axis.
struct Box {
  Coords lower;
  Coords upper;

  KOKKOS_FORCEINLINE_FUNCTION constexpr Coords extents() const { return upper - lower; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t volume() const {
    const Coords n = extents();
    return n[0] > 0 && n[1] > 0 && n[2] > 0 && n[3] > 0 ? n.product() : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr bool contains(const Coords& x) const {
    return lower[0] <= x[0] && x[0] < upper[0] && lower[1] <= x[1] && x[1] < upper[1] &&
           lower[2] <= x[2] && x[2] < upper[2] && lower[3] <= x[3] && x[3] < upper[3];
  }

  /// The box with `depth` more layers on both sides of each axis.
  KOKKOS_FORCEINLINE_FUNCTION constexpr Box grown(const Coords& depth) const {
    return {lower - depth, upper + depth};
  }

  /// The number of site x when x runs fastest and t slowest.
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t index(const Coords& x) const {
    const Coords n = extents();
    const Coords at = x - lower;
    return at[0] + n[0] * (at[1] + n[1] * (at[2] + std::int64_t{n[2]} * at[3]));
  }

  /// The inverse of index().
  KOKKOS_FORCEINLINE_FUNCTION constexpr Coords site(std::int64_t index) const {
    // 64-bit division is several times slower.
    return index <= UINT32_MAX ? digits(static_cast<std::uint32_t>(index)) : digits(index);
  }

 private:
  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION constexpr Coords digits(Integer index) const {
    Coords x = lower;
    for (int axis = 0; axis < 3; ++axis) {
      const auto extent = static_cast<Integer>(upper[axis] - lower[axis]);
      x[axis] += static_cast<int>(index % extent);
      index /= extent;
    }
    x[3] += static_cast<int>(index);
    return x;
  }
};

namespace detail {

/// How far outside the lattice accessors still wrap a site.
inline constexpr int furthest_hop = 1 << 24;

/// x[axis], for an axis that may be known only at run time; see hop().
KOKKOS_FORCEINLINE_FUNCTION constexpr int along(const Coords& x, int axis) {
  return axis < 2 ? (axis == 0 ? x[0] : x[1]) : (axis == 2 ? x[2] : x[3]);
}

/// Whether a >= b on every axis.
constexpr bool at_least(const Coords& a, const Coords& b) {
  return a[0] >= b[0] && a[1] >= b[1] && a[2] >= b[2] && a[3] >= b[3];
}

KOKKOS_FORCEINLINE_FUNCTION constexpr Coords on_all_axes(int value) {
  return {value, value, value, value};
}

/// n / by, rounded towards minus infinity.
KOKKOS_FORCEINLINE_FUNCTION constexpr int divide_down(int n, int by) {
  return n >= 0 ? n / by : -((by - 1 - n) / by);
}

/// n modulo `period`, from 0 to period − 1.
KOKKOS_FORCEINLINE_FUNCTION constexpr int wrap(int n, int period) {
  return 0 <= n && n < period ? n : n - divide_down(n, period) * period;
}

}  // namespace detail
}  // namespace quarkos
