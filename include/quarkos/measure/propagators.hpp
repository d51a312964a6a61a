#pragma once

#include <memory>
#include <variant>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/measure/options.hpp>
#include <quarkos/solver/control.hpp>
#include <quarkos/solver/modes.hpp>

namespace quarkos {

/// How many low modes to find, or modes of −D² that are at hand.
///
/// A number is for the lightest quark's operator, and for each other one whose lightest quark has a
/// 4m² below those modes' last eigenvalue. Modes are for the operator that they fit, and are
/// refused if there is none.
using Deflation = std::variant<int, Modes<VectorField<float>>>;

/// A plan for the HISQ propagators of some quarks on one gauge field. All calls are collective.
///
/// A twist is spread evenly over the links, so its propagator is periodic: it lacks the factor
/// exp(iπθx / L), and a contraction with an untwisted one has the momentum πθ / L.
class Propagators {
 public:
  /// Smears the links, which are in SU(3) and without phases, and keeps no reference to them.
  Propagators(const Kokkos::DefaultExecutionSpace& exec, const LinkField<double>& links,
              const std::vector<ValenceQuark>& quarks, const Deflation& deflation = 0);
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
