#pragma once

/// \file
/// What is particular to 3 × 3 matrices.

#include <quarkos/algebra/color.hpp>

namespace quarkos {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> identity() {
  ColorMatrix<T> unit{};
  unit(0, 0).re = unit(1, 1).re = unit(2, 2).re = T(1.0F);
  return unit;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> trace(const ColorMatrix<T>& a) {
  return a(0, 0) + a(1, 1) + a(2, 2);
}

/// (a − a†)/2 − tr(a − a†)/6
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> traceless_antihermitian(const ColorMatrix<T>& a) {
  ColorMatrix<T> part = T(0.5F) * (a - adjoint(a));
  const T third_of_trace = trace(part).im / T(3.0F);
  QUARKOS_UNROLL
  for (int i = 0; i < 3; ++i) part(i, i).im = part(i, i).im - third_of_trace;
  return part;
}

namespace detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorVector<T> row(const ColorMatrix<T>& a, int i) {
  return {{a(i, 0), a(i, 1), a(i, 2)}};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> from_rows(const ColorVector<T>& a,
                                                     const ColorVector<T>& b,
                                                     const ColorVector<T>& c) {
  return {{a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]}};
}

/// conj(a × b): the third row of the SU(3) matrix that starts with rows a and b.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorVector<T> third_row(const ColorVector<T>& a,
                                                     const ColorVector<T>& b) {
  return tabulate<ColorVector<T>>([&](int i, int) {
    Complex<T> minor = a[(i + 1) % 3] * b[(i + 2) % 3];
    add_product(minor, -a[(i + 2) % 3], b[(i + 1) % 3]);
    return conj(minor);
  });
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorVector<T> normalized(const ColorVector<T>& a) {
  return inverse_root<false>(norm2(a)) * a;
}

/// The conjugates of the cofactors: conj(det a) (a†)⁻¹, but finite for any a.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> conjugate_cofactors(const ColorMatrix<T>& a) {
  return from_rows(third_row(row(a, 1), row(a, 2)), third_row(row(a, 2), row(a, 0)),
                   third_row(row(a, 0), row(a, 1)));
}

}  // namespace detail

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> determinant(const ColorMatrix<T>& a) {
  return inner(detail::third_row(detail::row(a, 0), detail::row(a, 1)), detail::row(a, 2));
}

/// The SU(3) matrix that Gram-Schmidt makes of the first two rows.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> reunitarized(const ColorMatrix<T>& a) {
  const auto first = detail::normalized(detail::row(a, 0));
  const auto next = detail::row(a, 1);
  const auto second = detail::normalized(next - inner(first, next) * first);
  return detail::from_rows(first, second, detail::third_row(first, second));
}

}  // namespace quarkos
