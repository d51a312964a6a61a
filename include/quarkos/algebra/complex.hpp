#pragma once

#include <type_traits>

#include <quarkos/algebra/detail/pack.hpp>

namespace quarkos {

/// A complex number. Unlike Kokkos::complex, its parts may be SIMD packs.
template <class T>
struct Complex {
  T re, im;

  KOKKOS_FORCEINLINE_FUNCTION Complex& operator+=(const Complex& b) { return *this = *this + b; }
  KOKKOS_FORCEINLINE_FUNCTION Complex& operator-=(const Complex& b) { return *this = *this - b; }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator-(const Complex& a) { return {-a.re, -a.im}; }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator+(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator-(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator*(const T& a, const Complex& b) {
    return {a * b.re, a * b.im};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator*(const Complex& a, const Complex& b) {
    return {detail::fused<true>(a.im, b.im, a.re * b.re), detail::fused(a.im, b.re, a.re * b.im)};
  }
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> conj(const Complex<T>& a) {
  return {a.re, -a.im};
}

/// |a|²
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T norm2(const Complex<T>& a) {
  return detail::fused(a.im, a.im, a.re * a.re);
}

/// The same number, or pack of numbers, in another precision.
template <class To, class T>
requires std::is_arithmetic_v<T> || detail::is_pack<T> KOKKOS_FORCEINLINE_FUNCTION auto convert(
    const T& a) {
  return detail::cast<To>(a);
}
template <class To, class T>
KOKKOS_FORCEINLINE_FUNCTION auto convert(const Complex<T>& a) {
  return Complex<decltype(convert<To>(a.re))>{convert<To>(a.re), convert<To>(a.im)};
}

/// sum += a b. Conjugating a factor here only changes which instructions add and which subtract.
template <bool ConjugateA = false, bool ConjugateB = false, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_product(Complex<T>& sum, const Complex<T>& a,
                                             const Complex<T>& b) {
  using detail::fused;
  sum.re = fused<ConjugateA == ConjugateB>(a.im, b.im, fused(a.re, b.re, sum.re));
  sum.im = fused<ConjugateA>(a.im, b.re, fused<ConjugateB>(a.re, b.im, sum.im));
}

namespace detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> in_register(const Complex<T>& a) {
  return {in_register(a.re), in_register(a.im)};
}

template <class T, class From>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(Complex<T>& a, int lane, const Complex<From>& value) {
  set_lane(a.re, lane, value.re);
  set_lane(a.im, lane, value.im);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<LaneOf<T>> get_lane(const Complex<T>& a, int lane) {
  return {get_lane(a.re, lane), get_lane(a.im, lane)};
}

}  // namespace detail
}  // namespace quarkos
