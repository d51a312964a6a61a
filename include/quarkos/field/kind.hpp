#pragma once

/// \file
/// What a field holds at a site: its value type, and the reals that stand for a value.

#include <quarkos/algebra/spinor.hpp>
#include <quarkos/field/detail/layout.hpp>

namespace quarkos {
namespace detail {

/// A tensor that is stored entry by entry, by rows or by columns, real part first.
template <int Rows, int Columns, bool ByColumns = false>
struct DenseKind {
  static constexpr int reals = 2 * Rows * Columns;
  template <class T>
  using Value = Tensor<T, Rows, Columns>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Value<T> from_reals(const Record<T, reals>& r) {
    Value<T> value;
    QUARKOS_UNROLL
    for (int i = 0; i < Value<T>::size; ++i) value[entry(i)] = {r[2 * i], r[2 * i + 1]};
    return value;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Record<T, reals> to_reals(const Value<T>& value) {
    Record<T, reals> r;
    QUARKOS_UNROLL
    for (int i = 0; i < Value<T>::size; ++i) {
      r[2 * i] = value[entry(i)].re;
      r[2 * i + 1] = value[entry(i)].im;
    }
    return r;
  }

  /// Where an entry's real part is stored.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int place_of(int row, int column) {
    return 2 * (ByColumns ? column * Rows + row : row * Columns + column);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int entry(int stored) {
    return ByColumns ? stored % Rows * Columns + stored / Rows : stored;
  }
};

}  // namespace detail

/// `directed` kinds have one component for each direction. The others have any number.
namespace kind {

struct Links : detail::DenseKind<3, 3> {
  static constexpr bool directed = true;
  static constexpr const char* label = "quarkos::links";
};

struct Matrices : detail::DenseKind<3, 3> {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::matrices";
};

struct Vectors : detail::DenseKind<3, 1> {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::vectors";
};

struct Reals {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::reals";
  static constexpr int reals = 1;
  template <class T>
  using Value = T;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T from_reals(const detail::Record<T, reals>& r) {
    return r[0];
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static detail::Record<T, reals> to_reals(const T& value) {
    return {{value}};
  }
};

struct Complexes {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::complexes";
  static constexpr int reals = 2;
  template <class T>
  using Value = Complex<T>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Complex<T> from_reals(const detail::Record<T, reals>& r) {
    return {r[0], r[1]};
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static detail::Record<T, reals> to_reals(const Complex<T>& value) {
    return {{value.re, value.im}};
  }
};

/// Stored spin by spin.
struct Spinors : detail::DenseKind<3, 4, true> {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::spinors";
};

/// Anti-Hermitian matrices in MILC's ten reals: entries 01, 02 and 12, the imaginary parts of the
/// diagonal, and a zero.
struct Momenta {
  static constexpr bool directed = true;
  static constexpr const char* label = "quarkos::momenta";
  static constexpr int reals = 10;
  template <class T>
  using Value = ColorMatrix<T>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Value<T> from_reals(const detail::Record<T, reals>& r) {
    const T zero(0.0F);
    return {{{zero, r[6]},
             {r[0], r[1]},
             {r[2], r[3]},
             {-r[0], r[1]},
             {zero, r[7]},
             {r[4], r[5]},
             {-r[2], r[3]},
             {-r[4], r[5]},
             {zero, r[8]}}};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static detail::Record<T, reals> to_reals(const Value<T>& h) {
    return {{h(0, 1).re, h(0, 1).im, h(0, 2).re, h(0, 2).im, h(1, 2).re, h(1, 2).im, h(0, 0).im,
             h(1, 1).im, h(2, 2).im, T(0.0F)}};
  }
};

}  // namespace kind
}  // namespace quarkos
