#pragma once

#include <memory>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/measure/options.hpp>
#include <quarkos/solver/control.hpp>

namespace quarkos {

/// A plan for the HISQ propagators of some quarks on one gauge field. All calls are collective.
///
/// A twist is spread evenly over the links, so its propagator is periodic: it lacks the factor
/// exp(iπθx / L), and a contraction with an untwisted one has the momentum πθ / L.
class Propagators {
 public:
  /// Smears the links, which are in SU(3) and without phases, and keeps no reference to them.
  Propagators(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
              const std::vector<ValenceQuark>& quarks);
  Propagators(const Propagators&) = delete;
  Propagators& operator=(const Propagators&) = delete;
  ~Propagators();

  /// For each quark, a new field with (D + 2m)⁻¹ of each component of `sources`. All components go
  /// through the solver together, and so do quarks that differ only in their mass.
  std::vector<VectorField<double>> solve(const VectorField<double>& sources,
                                         const SolverOptions& options = {});

 private:
  class Solver;
  std::unique_ptr<Solver> m_solver;
};

}  // namespace quarkos
