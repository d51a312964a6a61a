#pragma once

/// \file
/// Operations for a Halo of spinors, which halve what it sends.

#include <quarkos/field/accessor.hpp>
#include <quarkos/field/options.hpp>

namespace quarkos {

/// a (1 + i b γ5) on each component. For a `doublet`, a (1 + i b γ5 τ3 + c τ1) on each pair of
/// components, which are the two flavours.
struct Twist {
  double a = 1;
  double b = 0;
  double c = 0;
  bool doublet = false;

  KOKKOS_FUNCTION Twist adjoint(Dagger dagger = Dagger::yes) const {
    return {a, dagger == Dagger::yes ? -b : b, c, doublet};
  }

  /// Singular where 1 + b² = c².
  Twist inverse() const { return {1 / (a * (1 + b * b - c * c)), -b, -c, doublet}; }

  /// One component of the twisted field at x.
  template <class Accessor, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Accessor& field, const Site& x,
                                              int component) const {
    auto psi = field(x, component);
    using T = typename decltype(psi)::Number;
    const double turn = doublet && component % 2 == 1 ? -a * b : a * b;
    psi = chiral_product(detail::broadcast<T>(a), detail::broadcast<T>(turn), psi);
    if (doublet) add_scaled(psi, detail::broadcast<T>(a * c), field(x, component ^ 1));
    return psi;
  }
};

namespace detail {

void check(const char* call, const Twist& twist, const FieldBase& field);

struct HalfSpinors : DenseKind<3, 2> {};

}  // namespace detail

/// Keeps the upper half of (1 − γ_μ) ψ for a site that is read from below along μ, and of
/// (1 + γ_μ) ψ for one that is read from above. The dagger swaps the two.
struct SpinProjection {
  using kind_type = detail::HalfSpinors;

  Dagger dagger = Dagger::no;

  /// The sign of γ_μ for a neighbour `steps` away, as add_reconstructed() takes it.
  KOKKOS_FORCEINLINE_FUNCTION int sign(int steps) const {
    return (steps > 0) == (dagger == Dagger::no) ? -1 : 1;
  }

  template <class Accessor, class Site>
  QUARKOS_CALL_ON_HOST auto operator()(const Accessor& field, const Site& x, int component,
                                       int axis, int steps) const {
    return detail::read_mapped(field, x, component,
                               [&](const auto& psi) { return project(psi, axis, sign(steps)); });
  }

  void check(const char* /*call*/, const FieldBase& /*field*/) const {}
};

/// The same after a twist, whose adjoint the dagger takes.
struct TwistedProjection {
  using kind_type = detail::HalfSpinors;

  Twist twist = {};
  Dagger dagger = Dagger::no;

  KOKKOS_FORCEINLINE_FUNCTION int sign(int steps) const {
    return SpinProjection{dagger}.sign(steps);
  }

  template <class Accessor, class Site>
  QUARKOS_CALL_ON_HOST auto operator()(const Accessor& field, const Site& x, int component,
                                       int axis, int steps) const {
    return project(twist.adjoint(dagger)(field, x, component), axis, sign(steps));
  }

  void check(const char* call, const FieldBase& field) const { detail::check(call, twist, field); }
};

}  // namespace quarkos
