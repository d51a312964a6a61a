#pragma once

/// \file
/// Dirac spinors in the DeGrand-Rossi basis, where γ5 = diag(1, 1, −1, −1) and
///
///     γ_μ = ( 0    B_μ )    B_x = ( 0  i )   B_y = ( 0 −1 )   B_z = ( i  0 )   B_t = 1
///           ( B_μ†  0  )          ( i  0 )         ( 1  0 )         ( 0 −i )

#include <quarkos/algebra/color.hpp>

namespace quarkos {

/// Whether an operator stands for its adjoint.
enum class Dagger { no, yes };

/// Indexed (colour, spin), so that `link * spinor` acts on the colour.
template <class T>
using Spinor = Tensor<T, 3, 4>;

/// The two upper spins of (1 ± γ_μ) ψ, which determine the two lower ones.
template <class T>
using HalfSpinor = Tensor<T, 3, 2>;

namespace detail {

/// Row r of B_μ has one entry: a power of i, in one column.
struct GammaEntry {
  int column;
  int power;

  KOKKOS_FORCEINLINE_FUNCTION constexpr GammaEntry(int mu, int row)
      : column(mu < 2 ? 1 - row : row),
        power(mu == 0   ? 1
              : mu == 1 ? 2 - 2 * row
              : mu == 2 ? 1 + 2 * row
                        : 0) {}
};

/// a + sign iᵖ b, in one rounding.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Complex<T> add_turned(const Complex<T>& a, const T& sign, int power,
                                                  const Complex<T>& b) {
  if (power == 0) return {fused(sign, b.re, a.re), fused(sign, b.im, a.im)};
  if (power == 1) return {fused<true>(sign, b.im, a.re), fused(sign, b.re, a.im)};
  if (power == 2) return {fused<true>(sign, b.re, a.re), fused<true>(sign, b.im, a.im)};
  return {fused(sign, b.im, a.re), fused<true>(sign, b.re, a.im)};
}

}  // namespace detail

/// The upper half of (1 + sign γ_μ) ψ, for a sign of ±1.
template <detail::TensorLike Psi>
KOKKOS_FORCEINLINE_FUNCTION HalfSpinor<typename Psi::Number> project(const Psi& psi, int mu,
                                                                     int sign) {
  using T = typename Psi::Number;
  static_assert(Psi::rows == 3 && Psi::columns == 4, "quarkos::project takes a spinor");
  const T factor(static_cast<detail::LaneOf<T>>(sign));
  HalfSpinor<T> half{};
  QUARKOS_UNROLL
  for (int axis = 0; axis < 4; ++axis) {
    // Unrolled, so that no tensor is indexed at run time and leaves a GPU's registers.
    if (axis != mu) continue;
    QUARKOS_UNROLL
    for (int i = 0; i < HalfSpinor<T>::size; ++i) {
      const detail::GammaEntry b(axis, i % 2);
      half[i] = detail::add_turned(psi(i / 2, i % 2), factor, b.power, psi(i / 2, 2 + b.column));
    }
  }
  return half;
}

/// Adds the whole spinor whose upper half project() gave for this `mu` and `sign`.
template <class T>
QUARKOS_CALL_ON_HOST void add_reconstructed(Spinor<T>& sum, const HalfSpinor<T>& half, int mu,
                                            int sign) {
  const T factor(static_cast<detail::LaneOf<T>>(sign));
  QUARKOS_UNROLL
  for (int axis = 0; axis < 4; ++axis) {
    if (axis != mu) continue;
    QUARKOS_UNROLL
    for (int i = 0; i < HalfSpinor<T>::size; ++i) {
      const detail::GammaEntry b(axis, i % 2);
      Complex<T>& lower = sum(i / 2, 2 + b.column);
      lower = detail::add_turned(lower, factor, (4 - b.power) % 4, half[i]);
      sum(i / 2, i % 2) = sum(i / 2, i % 2) + half[i];
    }
  }
}

/// (a + i b γ5) ψ
template <class T>
QUARKOS_CALL_ON_HOST Spinor<T> chiral_product(const T& a, const T& b, const Spinor<T>& psi) {
  Spinor<T> product;
  QUARKOS_UNROLL
  for (int i = 0; i < Spinor<T>::size; ++i) {
    product[i] = detail::add_turned(a * psi[i], b, i % 4 < 2 ? 1 : 3, psi[i]);
  }
  return product;
}

}  // namespace quarkos
