#pragma once

/// \file
/// Coulomb and Landau gauge. Both calls are collective, and take links in SU(3) without phases.

#include <quarkos/field/field.hpp>
#include <quarkos/measure/options.hpp>

namespace quarkos {

/// θ, the mean of tr(Δ†Δ) / 3 for Δ(x) = Σ_μ TA(U_μ(x) − U_μ(x−μ)). In Coulomb gauge μ is spatial,
/// and this is the largest mean of any time slice.
double gauge_violation(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
                       Gauge gauge);

struct GaugeFixReport {
  int sweeps;
  double violation;
};

/// Transforms the links to a local maximum of Σ Re tr U_μ, by over-relaxation. Links that meet the
/// tolerance stay as they are. So they do if it is not reached, which is an Error.
GaugeFixReport fix_gauge(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
                         const GaugeFixOptions& options = {});

}  // namespace quarkos
