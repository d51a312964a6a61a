#pragma once

/// \file
/// From the Lie algebra to SU(3).

#include <cfloat>

#include <quarkos/algebra/math.hpp>
#include <quarkos/algebra/su3.hpp>

namespace quarkos {
namespace detail {

/// The series below is exact to rounding while Σ |X_ij|² is at most this. No eigenvalue is then
/// larger than √(8/3).
inline constexpr double series_norm2_limit = 4;

/// The Taylor series, with a fixed number of terms so that all lanes do the same.
///
/// By Cayley and Hamilton X³ = p X + i d, with p = tr X² / 2 and i d = det X. So Horner's rule
/// needs only the three numbers in f0 + f1 X + f2 X².
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> series_exp_minus_one(const ColorMatrix<T>& x) {
  using Real = LaneOf<T>;
  constexpr int terms = sizeof(Real) == sizeof(double) ? 22 : 14;
  const ColorMatrix<T> square = x * x;
  const T p = T(0.5F) * trace(square).re;
  const T d = determinant(x).im;

  Complex<T> f0{};
  Complex<T> f1{};
  Complex<T> f2{};
  QUARKOS_UNROLL
  for (int n = terms; n > 0; --n) {
    // f ← X (1 + f) / n
    const T factor(Real{1} / static_cast<Real>(n));
    const Complex<T> constant{-(d * f2.im), d * f2.re};
    const Complex<T> linear{fused(p, f2.re, f0.re + T(1.0F)), fused(p, f2.im, f0.im)};
    f2 = factor * f1;
    f1 = factor * linear;
    f0 = factor * constant;
  }
  ColorMatrix<T> sum = f1 * x + f2 * square;
  QUARKOS_UNROLL
  for (int i = 0; i < 3; ++i) sum(i, i) = sum(i, i) + f0;
  return sum;
}

/// Halves X until the series holds, and squares the result as often. Each squaring would double the
/// distance from SU(3), so that is taken out.
QUARKOS_RARE_FUNCTION inline ColorMatrix<double> squared_exp_minus_one(ColorMatrix<double> x) {
  int halvings = 0;
  // The second condition ends the loop for an infinite X.
  for (; norm2(x) > series_norm2_limit && halvings <= DBL_MAX_EXP + 1; ++halvings) x = 0.5 * x;
  ColorMatrix<double> power = identity<double>() + series_exp_minus_one(x);
  for (; halvings > 0; --halvings) power = reunitarized(power * power);
  return power - identity<double>();
}

}  // namespace detail

/// exp(X) − 1, where X is the traceless anti-Hermitian part of `a`. Leaving the 1 out keeps a small
/// step's digits. It is exact to rounding up to a Frobenius norm of 2, and beyond that to the
/// rounding of X.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> expm1_su3(const ColorMatrix<T>& a) {
  using detail::get_lane;
  const ColorMatrix<T> x = traceless_antihermitian(a);
  const T size = norm2(x);
  ColorMatrix<T> change = detail::series_exp_minus_one(x);
  for (int lane = 0; lane < detail::lanes_of<T>; ++lane) {
    if (get_lane(size, lane) > static_cast<detail::LaneOf<T>>(detail::series_norm2_limit)) {
      detail::set_lane(change, lane,
                       detail::squared_exp_minus_one(convert<double>(get_lane(x, lane))));
    }
  }
  return change;
}

/// exp(X) of the same X, which is in SU(3) for any size.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> exp_su3(const ColorMatrix<T>& a) {
  return identity<T>() + expm1_su3(a);
}

}  // namespace quarkos
