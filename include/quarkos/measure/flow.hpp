#pragma once

/// \file
/// The gradient flow, and what is measured along it. All calls are collective, and take links in
/// SU(3) without phases.

#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/measure/options.hpp>

namespace quarkos {

/// With G_μν the traceless anti-Hermitian part of the mean of the four plaquettes at a site.
struct FieldStrength {
  double energy_clover;     ///< the mean of −Σ_{μ<ν} tr G_μν²
  double energy_plaquette;  ///< 36 (1 − the mean plaquette)
  double charge;            ///< −Σ_x tr(G_xy G_zt − G_xz G_yt + G_xt G_yz) / 4π²
};

FieldStrength field_strength(const Kokkos::DefaultExecutionSpace& exec,
                             const LinkField<double>& links);

/// An entry for t = 0, and one after each step.
struct FlowHistory {
  std::vector<double> t;
  std::vector<double> energy_clover;
  std::vector<double> energy_plaquette;
  std::vector<double> charge;
};

/// Throws if flow() would refuse these options.
void check(const FlowOptions& options);

/// Moves the links along dU/dt = Z U, where Z is the gauge force at β = 3, by Lüscher's scheme of
/// third order.
FlowHistory flow(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
                 const FlowOptions& options);

/// U ← exp(rho Z) U with Wilson's Z, `steps` times.
void stout_smear(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
                 double rho, int steps = 1);

}  // namespace quarkos
