#pragma once

/// \file
/// Measurements with valence quarks. Both are collective, and take links in SU(3) without phases.

#include <cstddef>
#include <vector>

#include <quarkos/measure/propagators.hpp>

namespace quarkos {

/// C(t) = Σ_xyz s Re tr(G_i† G_j), with the channel's sign s, and all coordinates counted from the
/// origin. A random wall's is divided by the sites of a slice, and so estimates the point source's.
struct Correlator {
  Channel channel;
  std::size_t i, j;  ///< of the quarks
  std::vector<double> values;
};

/// For each channel, those of all pairs i ≤ j. A corner wall fixes a copy of the links to Coulomb
/// gauge.
std::vector<Correlator> meson_correlators(const Kokkos::DefaultExecutionSpace& exec,
                                          const LinkField<double>& links,
                                          const std::vector<ValenceQuark>& quarks,
                                          const SpectrumOptions& options = {},
                                          const Deflation& deflation = 0);

/// Re tr (D + 2m)⁻¹ / volume, with no factor for flavours or tastes.
struct Condensate {
  double value;
  /// The standard error of the mean over the random vectors, or NaN for one.
  double error;
};

/// For each quark.
std::vector<Condensate> condensates(const Kokkos::DefaultExecutionSpace& exec,
                                    const LinkField<double>& links,
                                    const std::vector<ValenceQuark>& quarks,
                                    const CondensateOptions& options = {},
                                    const Deflation& deflation = 0);

}  // namespace quarkos
