#pragma once

/// \file
/// Links in 13, 12, 9 or 8 reals.

#include <cmath>
#include <type_traits>

#include <quarkos/core/su3.hpp>
#include <quarkos/field/format.hpp>

namespace quarkos {

/// The format of links that are SU(3) matrices (12 or 8 reals) or U(3) matrices (13 or 9), up to
/// the factor that their LinkConventions give. `Precision` is `double`, `float` or `Half`.
template <class Precision, int Reals>
struct Compressed;

namespace detail {

/// N coordinates in [−1, 1] for a point p on the unit sphere in N + 1 dimensions.
///
/// With θ the angle from the pole p₀ = 1, they are the direction of (p₁, …, p_N) times tan(θ/4).
/// Unlike coordinates that recover a component by a square root, these lose no digits anywhere.
template <int N>
KOKKOS_INLINE_FUNCTION Record<double, N> sphere_coordinates(const Record<double, N + 1>& p) {
  double sine = 0;
  for (int i = 1; i <= N; ++i) sine += p[i] * p[i];
  sine = std::sqrt(sine);
  Record<double, N> y{};
  if (sine < 1e-100) {  // at a pole, where any direction will do
    y[0] = p[0] < 0 ? 1 : 0;
    return y;
  }
  // (across, along) points at θ/2. Each form avoids cancellation on its own hemisphere.
  const double radius = std::sqrt(p[0] * p[0] + sine * sine);
  const double across = p[0] < 0 ? radius - p[0] : sine;
  const double along = p[0] < 0 ? sine : radius + p[0];
  const double tangent = across / (std::sqrt(across * across + along * along) + along);
  for (int i = 0; i < N; ++i) y[i] = p[i + 1] / sine * tangent;
  return y;
}

/// The inverse of sphere_coordinates(), by doubling the angle twice.
template <int N, class Real>
KOKKOS_FORCEINLINE_FUNCTION Record<Real, N + 1> sphere_point(const Real* y) {
  Real square = 0;
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) square = fused(y[i], y[i], square);
  const Real inverse = 1 / (1 + square);
  const Real half_cosine = (1 - square) * inverse;
  Record<Real, N + 1> p;
  p[0] = fused(2 * half_cosine, half_cosine, Real{-1});
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) p[i + 1] = 4 * half_cosine * inverse * y[i];
  return p;
}

/// The first two rows, and for U(3) the determinant as a point on the circle.
///
/// With 8 or 9 reals, row 0 is a point on S⁵, and row 1 is a point on S³: its components in a
/// basis of the plane across row 0.
template <class Precision, int Reals>
struct Codec<kind::Links, Compressed<Precision, Reals>> {
  static_assert(Reals == 13 || Reals == 12 || Reals == 9 || Reals == 8,
                "quarkos::Compressed holds 13, 12, 9 or 8 reals; for 18, name the precision alone");

  using Stored = typename UnitInterval<Precision>::Stored;
  using Real = typename UnitInterval<Precision>::Real;
  static constexpr int size = Reals;
  static constexpr bool plain = false;
  static constexpr bool restricted = true;
  static constexpr bool has_determinant = Reals % 2 == 1;
  static constexpr const char* group = has_determinant ? "U(3)" : "SU(3)";

  LinkFactor factor;

  Codec(const Geometry& geometry, const LinkConventions& conventions)
      : factor(geometry, conventions) {}

  KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<Real> decode(const Record<Stored, size>& record,
                                                       const Coords& x, int mu) const {
    Real y[size];
    QUARKOS_UNROLL
    for (int i = 0; i < size; ++i) y[i] = UnitInterval<Precision>::decode(record[i]);

    ColorVector<Real> a;
    ColorVector<Real> b;
    if constexpr (Reals >= 12) {
      a = {{{y[0], y[1]}, {y[2], y[3]}, {y[4], y[5]}}};
      b = {{{y[6], y[7]}, {y[8], y[9]}, {y[10], y[11]}}};
    } else {
      a = kind::Vectors::from_reals(sphere_point<5>(y));
      const auto components = sphere_point<3>(y + 5);
      const auto across = unit_across(a, record);
      b = Complex<Real>{components[0], components[1]} * across +
          Complex<Real>{components[2], components[3]} * third_row(a, across);
    }
    auto c = third_row(a, b);
    if constexpr (has_determinant) {
      const auto phase = sphere_point<1>(y + size - 1);
      c = Complex<Real>{phase[0], phase[1]} * c;
    }
    return static_cast<Real>(factor(x, mu)) * from_rows(a, b, c);
  }

  KOKKOS_INLINE_FUNCTION Record<Stored, size> encode(const ColorMatrix<Real>& link, const Coords& x,
                                                     int mu) const {
    const ColorMatrix<double> u = (1 / factor(x, mu)) * convert<double>(link);
    const auto a = row(u, 0);
    const auto b = row(u, 1);

    Record<Stored, size> record{};
    if constexpr (Reals >= 12) {
      put(record, 0, kind::Vectors::to_reals(a));
      put(record, 6, kind::Vectors::to_reals(b));
    } else {
      put(record, 0, sphere_coordinates<5>(kind::Vectors::to_reals(a)));
      const auto across = unit_across(a, record);
      const auto first = inner(across, b);
      const auto second = inner(third_row(a, across), b);
      put(record, 5, sphere_coordinates<3>({{first.re, first.im, second.re, second.im}}));
    }
    if constexpr (has_determinant) {
      const auto phase = determinant(u);
      put(record, size - 1, sphere_coordinates<1>({{phase.re, phase.im}}));
    }
    return record;
  }

 private:
  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION static void put(Record<Stored, size>& record, int first,
                                              const Record<double, N>& values) {
    QUARKOS_UNROLL
    for (int i = 0; i < N; ++i) record[first + i] = UnitInterval<Precision>::encode(values[i]);
  }

  /// A unit vector across `a`. No formula is smooth on all of S⁵, so this pairs a₀ with the larger
  /// of a₁ and a₂. Comparing their stored coordinates makes every machine choose alike.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static ColorVector<T> unit_across(const ColorVector<T>& a,
                                                                const Record<Stored, size>& y) {
    const auto larger = [](Real re, Real im) { return std::fmax(std::fabs(re), std::fabs(im)); };
    const Complex<T> zero{};
    return normalized(larger(y[1], y[2]) >= larger(y[3], y[4])
                          ? ColorVector<T>{{-conj(a[1]), conj(a[0]), zero}}
                          : ColorVector<T>{{-conj(a[2]), zero, conj(a[0])}});
  }
};

}  // namespace detail
}  // namespace quarkos
