#pragma once

/// \file
/// The gauge action as a polynomial in the 24 plaquettes at each even site.
///
/// With the petal P(a, b) = a b −a −b = P(b, a)†, and unitary links,
///
///     rectangle = tr P(a, b) P(b, −a),     parallelogram = tr P(a, b) P(b, c) P(c, a).
///
/// Each loop has this form at two sites, of which one is even. So the factor that multiplies a
/// petal in the action needs only petals of the same site:
///
///     G(a, b) = c_plaquette / 2 + c_rectangle [P(b, −a) + P(−b, a)] + c_parallelogram Σ_c P(b, c)
///     P(c, a)
///
/// The leaf Λ(a, b) = TA(U_a† P G U_a) is the derivative at the petal's corner x + a: it acts on
/// the link that leaves that corner by b, and with the opposite sign on the one that leaves it by
/// −a.

#include <vector>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/gauge/action.hpp>

#include "gauge/walker.hpp"

namespace quarkos::detail {

/// Two steps along different axes.
struct Petal {
  static constexpr int count = 24;

  int a, b;

  /// Petals are numbered by plane and then by the senses of their steps, with a < b.
  KOKKOS_FORCEINLINE_FUNCTION static Petal numbered(int number) {
    const int plane = number / 4;
    const int nu = plane < 1 ? 1 : (plane < 3 ? 2 : 3);
    return {forwards_along(plane - planes_below(nu)) + number / 2 % 2,
            forwards_along(nu) + number % 2};
  }

  /// Whether this is the adjoint of the petal that has its number.
  KOKKOS_FORCEINLINE_FUNCTION bool flipped() const { return a > b; }

  KOKKOS_FORCEINLINE_FUNCTION int number() const {
    const int low = flipped() ? b : a;
    const int high = flipped() ? a : b;
    return 4 * (planes_below(axis_of(high)) + axis_of(low)) + 2 * (low & 1) + (high & 1);
  }

  /// The component that holds Λ(a, b).
  KOKKOS_FORCEINLINE_FUNCTION int leaf() const { return 2 * number() + (flipped() ? 1 : 0); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int planes_below(int nu) { return nu * (nu - 1) / 2; }
};

/// The leaves of a ghost that act on local links: those with a step that leads inwards.
inline std::vector<int> leaves_across(int axis, int side) {
  const int inwards = side == 0 ? forwards_along(axis) : reversed(forwards_along(axis));
  std::vector<int> leaves;
  for (int step = 0; step < step_count; ++step) {
    if (axis_of(step) == axis) continue;
    leaves.push_back(Petal{inwards, step}.leaf());
    leaves.push_back(Petal{step, inwards}.leaf());
  }
  return leaves;
}

/// TA(m) in eight reals: the entries 01, 02 and 12, and the imaginary parts of 00 and 11.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION LoopLeaves::Value<T> leaf_of(const ColorMatrix<T>& m) {
  const ColorMatrix<T> part = traceless_antihermitian(m);
  return {{part(0, 1), part(0, 2), part(1, 2), {part(0, 0).im, part(1, 1).im}}};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> matrix_of(const Tensor<T, 4, 1>& z) {
  return kind::Momenta::from_reals<T>({{z[0].re, z[0].im, z[1].re, z[1].im, z[2].re, z[2].im,
                                        z[3].re, z[3].im, -(z[3].re + z[3].im), T(0.0F)}});
}

template <class Links>
struct Clover {
  using Real = typename Links::Real;

  Walker<Links> walker;
  ShapeWeights<Real> weights;

  template <class Matrix, class Site>
  KOKKOS_FORCEINLINE_FUNCTION void set_petal(Matrix& petal, const Site& x, int number) const {
    const Petal steps = Petal::numbered(number);
    const Matrix out = walker.path(x, steps.a, steps.b);
    const Matrix back = walker.path(x, steps.b, steps.a);
    set_product(petal, out, adjoint(back));
  }

  /// Stores Λ(a, b) and Λ(b, a). `with_petal(steps, use)` calls `use` with a petal of x.
  template <class Leaves, class Site, class WithPetal>
  KOKKOS_FORCEINLINE_FUNCTION void store_leaves(const Leaves& leaves, const Site& x, int number,
                                                const WithPetal& with_petal) const {
    using Matrix = decltype(walker.links(x));
    Petal steps = Petal::numbered(number);
    auto factor = factor_of<Matrix>(steps, with_petal);
    QUARKOS_KEEP_LOOP
    for (int corner = 0; corner < 2; ++corner) {
      Matrix loops;
      with_petal(steps, [&](const auto& petal) { set_product(loops, petal, factor); });
      walker.with_link(x, steps.a, [&](const auto& link) {
        const Matrix half = adjoint(link) * loops;
        set_product(loops, half, link);
      });
      leaves.store(x, steps.leaf(), leaf_of(loops));
      if (corner == 1) break;
      steps = {steps.b, steps.a};
      factor = evaluate(adjoint(factor));
    }
  }

  /// G(a, b)
  template <class Matrix, class WithPetal>
  KOKKOS_FORCEINLINE_FUNCTION Matrix factor_of(Petal steps, const WithPetal& with_petal) const {
    const int a = steps.a;
    const int b = steps.b;
    Matrix sum{};
    if (weights.parallelogram != 0) {
      QUARKOS_KEEP_LOOP
      for (int c = 0; c < step_count; ++c) {
        if (axis_of(c) == axis_of(a) || axis_of(c) == axis_of(b)) continue;
        with_petal(Petal{b, c}, [&](const auto& left) {
          with_petal(Petal{c, a}, [&](const auto& right) { add_product(sum, left, right); });
        });
      }
      sum = weights.parallelogram * sum;
    }
    if (weights.rectangle != 0) {
      const auto add = [&](const auto& petal) { add_scaled(sum, weights.rectangle, petal); };
      with_petal(Petal{b, reversed(a)}, add);
      with_petal(Petal{reversed(b), a}, add);
    }
    QUARKOS_UNROLL
    for (int i = 0; i < 3; ++i) sum(i, i).re = sum(i, i).re + weights.plaquette / 2;
    return sum;
  }
};

}  // namespace quarkos::detail
