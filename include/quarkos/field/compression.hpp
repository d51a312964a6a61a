#pragma once

/// \file
/// Links in 13, 12, 9 or 8 reals.

#include <cmath>
#include <type_traits>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/field/format.hpp>

namespace quarkos {

/// The format of links that are SU(3) matrices (12 or 8 reals) or U(3) matrices (13 or 9), up to
/// the factor that their LinkConventions give. `Precision` is `double`, `float` or `Half`.
template <class Precision, int Reals>
struct Compressed;

namespace detail {

template <class Precision, int Reals>
struct Uncompressed<Compressed<Precision, Reals>> {
  using type = Precision;
};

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

/// The inverse of sphere_coordinates(), by doubling the angle twice. `y` counts steps of
/// `Precision`.
template <int N, class Precision, class T>
KOKKOS_FORCEINLINE_FUNCTION Record<T, N + 1> sphere_point(const T* y) {
  constexpr double step = UnitInterval<Precision>::step;
  const T one(1.0F);
  T square = y[0] * y[0];
  QUARKOS_UNROLL
  for (int i = 1; i < N; ++i) square = fused(y[i], y[i], square);
  const T inverse =
      reciprocal<std::is_same_v<Precision, Half>>(fused(square, broadcast<T>(step * step), one));
  const T half_cosine = fused<true>(square, broadcast<T>(step * step), one) * inverse;
  Record<T, N + 1> p;
  p[0] = fused(half_cosine + half_cosine, half_cosine, -one);
  QUARKOS_UNROLL
  for (int i = 0; i < N; ++i) p[i + 1] = broadcast<T>(4 * step) * half_cosine * inverse * y[i];
  return p;
}

/// An orthonormal basis of the plane across a unit vector a, whose second vector is the third row
/// of the SU(3) matrix that starts with a and the first.
///
/// No formula is smooth on all of S⁵, so this pairs a₀ with p, the larger of a₁ and a₂. With q the
/// other and n² = |a₀|² + |p|², the entries (0, p, q) of the basis are (−p*, a₀*, 0)/n and ±(−q*
/// a₀, −q* p, n²)/n.
template <class T, bool Rough>
class PlaneAcross {
 public:
  /// Comparing a's stored coordinates `y` makes every machine choose alike.
  KOKKOS_FORCEINLINE_FUNCTION PlaneAcross(const ColorVector<T>& a, const T* y)
      : m_size_of_1(larger_magnitude(y[1], y[2])),
        m_size_of_2(larger_magnitude(y[3], y[4])),
        m_a0(a[0]),
        m_p(choose(a[1], a[2])) {
    const T square = norm2(m_a0) + norm2(m_p);
    m_inverse_n = inverse_root<Rough>(square);
    const T signed_inverse = if_at_least(m_size_of_1, m_size_of_2, m_inverse_n, -m_inverse_n);
    m_signed_n = square * signed_inverse;
    m_slope = signed_inverse * -conj(choose(a[2], a[1]));
  }

  /// The vector with these components.
  KOKKOS_FORCEINLINE_FUNCTION ColorVector<T> operator()(const Complex<T>& first,
                                                        const Complex<T>& second) const {
    const Complex<T> across = m_inverse_n * first;
    const Complex<T> along = m_slope * second;
    Complex<T> entry_0 = along * m_a0;
    Complex<T> entry_p = along * m_p;
    add_product<false, true>(entry_0, -across, m_p);
    add_product<false, true>(entry_p, across, m_a0);
    const Complex<T> entry_q = m_signed_n * second;
    return {{entry_0, choose(entry_p, entry_q), choose(entry_q, entry_p)}};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Complex<T> choose(const Complex<T>& if_p_is_1,
                                                const Complex<T>& if_p_is_2) const {
    return {if_at_least(m_size_of_1, m_size_of_2, if_p_is_1.re, if_p_is_2.re),
            if_at_least(m_size_of_1, m_size_of_2, if_p_is_1.im, if_p_is_2.im)};
  }

  T m_size_of_1, m_size_of_2;
  Complex<T> m_a0, m_p, m_slope;
  T m_inverse_n, m_signed_n;
};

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

  template <class S, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto decode(const Record<S, size>& record, const Site& x,
                                          int mu) const {
    using T = decltype(as_real(record[0]));
    T y[size];
    QUARKOS_UNROLL
    for (int i = 0; i < size; ++i)
      y[i] = i % 2 == 1 ? added_as_real(record[i]) : as_real(record[i]);

    // The factor and the determinant go into as few numbers as will carry them.
    const T scale = factor.in_lanes<T>(x, mu);
    const auto turned = [&](const Complex<T>& z) {
      if constexpr (has_determinant) {
        const auto phase = sphere_point<1, Precision>(y + size - 1);
        return Complex<T>{phase[0], phase[1]} * z;
      } else {
        return z;
      }
    };
    if constexpr (Reals >= 12) {
      const T step = broadcast<T>(UnitInterval<Precision>::step);
      const ColorVector<T> a =
          scale * step * ColorVector<T>{{{y[0], y[1]}, {y[2], y[3]}, {y[4], y[5]}}};
      const ColorVector<T> b{{{y[6], y[7]}, {y[8], y[9]}, {y[10], y[11]}}};
      const ColorVector<T> c = step * third_row(a, b);
      return from_rows(a, scale * step * b,
                       ColorVector<T>{{turned(c[0]), turned(c[1]), turned(c[2])}});
    } else {
      const auto a = kind::Vectors::from_reals(sphere_point<5, Precision>(y));
      const auto components = sphere_point<3, Precision>(y + 5);
      const Complex<T> alpha = scale * Complex<T>{components[0], components[1]};
      const Complex<T> beta = scale * Complex<T>{components[2], components[3]};
      const PlaneAcross<T, std::is_same_v<Precision, Half>> plane(a, y);
      return from_rows(scale * a, plane(alpha, beta),
                       plane(turned(-conj(beta)), turned(conj(alpha))));
    }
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
      double stored[5];
      for (int i = 0; i < 5; ++i) stored[i] = record[i];
      const PlaneAcross<double, false> plane(a, stored);
      const auto first = inner(plane({1, 0}, {}), b);
      const auto second = inner(plane({}, {1, 0}), b);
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
};

}  // namespace detail

/// `double`, `float` or `Half`: a format without its compression.
template <class Format>
using PrecisionOf = typename detail::Uncompressed<Format>::type;

}  // namespace quarkos
