#pragma once

/// \file
/// The Wilson-type fermion matrices. Each is M = A − κ H, with a term A that stays on a site and
///
///     (H ψ)(x) = Σ_μ [ (1 − γ_μ) U_μ(x) ψ(x+μ) + (1 + γ_μ) U_μ(x−μ)† ψ(x−μ) ]

#include <optional>
#include <variant>

#include <quarkos/halo/spin_projection.hpp>

namespace quarkos {

/// A = 1
struct Wilson {
  double kappa;
};

/// A = 1 + 2iκμ γ5
struct TwistedMass {
  double kappa;
  double mu;
};

/// A = 1 + 2iκμ γ5 τ3 − 2κε τ1, on pairs of components
struct TwistedDoublet {
  double kappa;
  double mu;
  double epsilon;
};

/// Shamir's, with a slice in each component: (A ψ)_s = ψ_s − κ [(1 − γ5) ψ_(s+1) + (1 + γ5)
/// ψ_(s−1)], where a hop between the walls is multiplied by −mass. For a wall height M5, κ = 1 / (2
/// (5 − M5)).
struct DomainWall {
  double kappa;
  double mass;
};

using WilsonAction = std::variant<Wilson, TwistedMass, TwistedDoublet, DomainWall>;

namespace detail {

/// Any of the actions as one formula: A = twist − κ (hops in the fifth dimension).
struct WilsonCoefficients {
  /// Checks the parameters, and that the ranks agree on them. Collective.
  WilsonCoefficients(const Lattice& lattice, const WilsonAction& action);

  /// Requires a field with the components that the action needs.
  void require_fits(const char* call, const FieldBase& field) const;
  void require_invertible(const char* call, const FieldBase& field) const;
  /// 1 + mass (2κ)^Ls, which is what the inverse of a domain wall's A divides by.
  double wall_determinant(int slices) const;

  double kappa = 0;
  Twist twist;
  std::optional<double> wall_mass;
};

}  // namespace detail
}  // namespace quarkos
