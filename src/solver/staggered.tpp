#include <quarkos/solver/staggered.hpp>

#include "solver/conjugate_gradients.hpp"
#include "solver/multi_shift.hpp"

namespace quarkos {
namespace detail {

/// A staggered operator with the scratch that its square needs.
template <class Vector>
class StaggeredSquare : public StaggeredCalls<Vector> {
 public:
  explicit StaggeredSquare(const StaggeredCalls<Vector>& calls)
      : StaggeredCalls<Vector>(calls), m_between(calls.exec, calls.lattice) {}

  /// shift − D², on the sites of one parity.
  Operator<Vector> shifted(double shift, Parity parity) {
    return [this, shift, parity](const Vector& out, const Vector& in) {
      const Vector& between =
          m_between.get(0, {.parity = opposite(parity), .components = in.components()});
      this->apply_and_add(between, 1, in, 0, between, opposite(parity));
      this->apply_and_add(out, -1, between, shift, in, parity);
    };
  }

 private:
  Workspace<Vector> m_between;
};

inline void require_schur_system(const char* call, Parity parity, double shift) {
  require(parity == Parity::even || parity == Parity::odd, call,
          ": the parity must be even or odd");
  require(shift >= 0 && std::isfinite(shift), call, ": the shift is ", shift,
          " but must be finite and not negative");
}

}  // namespace detail

template <class Real, class Sloppy, class Space>
struct StaggeredSolver<Real, Sloppy, Space>::State {
  using Low = VectorField<Sloppy, Space>;

  State(const Calls& full, const SloppyCalls& low)
      : dslash(full),
        sloppy(low),
        gradients(full.exec, full.lattice),
        workspace(full.exec, full.lattice) {}

  void require_system(const char* call, const Vector& x, const Vector& b, Parity parity) const {
    detail::require_sites(call, dslash.lattice, x, parity);
    detail::require_sites(call, dslash.lattice, b, parity);
    detail::require_same_components(call, x, b);
    detail::require_distinct(call, x, b);
  }

  std::vector<double> solve_schur(detail::Attempt& attempt, const Vector& x, const Vector& b,
                                  Parity parity, double shift,
                                  const std::vector<double>& references, double tolerance,
                                  bool x_is_zero) {
    return gradients.solve(attempt, {dslash.shifted(shift, parity),
                                     sloppy.shifted(shift, parity),
                                     x,
                                     b,
                                     {.parity = parity, .components = b.components()},
                                     references,
                                     tolerance,
                                     x_is_zero});
  }

  detail::StaggeredSquare<Vector> dslash;
  detail::StaggeredSquare<Low> sloppy;
  detail::ConjugateGradients<Vector, Low> gradients;
  detail::Workspace<Vector> workspace;
};

template <class Real, class Sloppy, class Space>
StaggeredSolver<Real, Sloppy, Space>::StaggeredSolver(const Calls& dslash,
                                                      const SloppyCalls& sloppy)
    : m_state(std::make_unique<State>(dslash, sloppy)) {
  detail::require(dslash.lattice == sloppy.lattice,
                  "StaggeredSolver: the two operators must live on one Lattice");
}

template <class Real, class Sloppy, class Space>
StaggeredSolver<Real, Sloppy, Space>::StaggeredSolver(StaggeredSolver&&) noexcept = default;
template <class Real, class Sloppy, class Space>
StaggeredSolver<Real, Sloppy, Space>& StaggeredSolver<Real, Sloppy, Space>::operator=(
    StaggeredSolver&&) noexcept = default;
template <class Real, class Sloppy, class Space>
StaggeredSolver<Real, Sloppy, Space>::~StaggeredSolver() = default;

template <class Real, class Sloppy, class Space>
SolverReport StaggeredSolver<Real, Sloppy, Space>::solve(const Vector& x, const Vector& b,
                                                         double mass,
                                                         const SolverOptions& options) {
  const char* call = "StaggeredSolver::solve";
  const Calls& dslash = m_state->dslash;
  detail::collectively(dslash.lattice, [&] {
    m_state->require_system(call, x, b, Parity::both);
    detail::require(std::isnormal(mass), call, ": the mass is ", mass,
                    " but must be finite and not zero");
  });
  detail::Attempt attempt(call, dslash.lattice, options, detail::default_tolerance<Real>,
                          {mass, static_cast<double>(b.components())});

  // With (4m² − D²) e = 2m r − D r on the even sites, the odd ones have 2m e = r − D e. The even
  // sites of r − M e are then the first equation's residual over 2m.
  const auto correct = [&](const Vector& r, std::vector<double> references, double tolerance) {
    const FieldOptions even{.parity = Parity::even, .components = b.components()};
    const Vector& source = m_state->workspace.get(0, even);
    dslash.apply_and_add(source, -1, r, 2 * mass, r, Parity::even);
    for (double& reference : references) reference *= 2 * std::fabs(mass);
    detail::set_to_zero(dslash.exec, detail::whole(r, Parity::even), r);
    m_state->solve_schur(attempt, r, source, Parity::even, 4 * mass * mass, references, tolerance,
                         true);
    dslash.apply_and_add(r, -1 / (2 * mass), r, 1 / (2 * mass), r, Parity::odd);
  };
  const detail::Operator<Vector> matrix = [&](const Vector& out, const Vector& in) {
    dslash.apply_and_add(out, 1, in, 2 * mass, in, Parity::both);
  };
  return detail::solve_by_correction(dslash.exec, attempt, matrix, x, b,
                                     m_state->workspace.get(0, {.components = b.components()}),
                                     correct);
}

template <class Real, class Sloppy, class Space>
SolverReport StaggeredSolver<Real, Sloppy, Space>::solve_schur(const Vector& x, const Vector& b,
                                                               Parity parity, double shift,
                                                               const SolverOptions& options) {
  const char* call = "StaggeredSolver::solve_schur";
  const Calls& dslash = m_state->dslash;
  detail::collectively(dslash.lattice, [&] {
    detail::require_schur_system(call, parity, shift);
    m_state->require_system(call, x, b, parity);
  });
  detail::Attempt attempt(
      call, dslash.lattice, options, detail::default_tolerance<Real>,
      {shift, static_cast<double>(parity), static_cast<double>(b.components())});
  const std::vector<double> references = detail::source_norms(call, dslash.exec, b, parity);
  detail::clear_solutions(dslash.exec, x, parity, references, options.use_guess);
  return attempt.finish(m_state->solve_schur(attempt, x, b, parity, shift, references,
                                             attempt.tolerance(), !options.use_guess));
}

template <class Real, class Sloppy, class Space>
SolverReport StaggeredSolver<Real, Sloppy, Space>::solve_shifted(
    const std::vector<ShiftedSystem<Real, Space>>& systems, const Vector& b, Parity parity,
    const SolverOptions& options) {
  const char* call = "StaggeredSolver::solve_shifted";
  const Calls& dslash = m_state->dslash;
  std::vector<double> parameters{static_cast<double>(parity)};
  std::vector<double> tolerances;
  detail::collectively(dslash.lattice, [&] {
    detail::require(!systems.empty(), call, ": there are no shifts; pass at least one");
    detail::require(b.components() == 1 && !options.use_guess, call,
                    ": shifts share one source and start from zero; call solve_schur for each");
    for (const auto& system : systems) {
      detail::require_schur_system(call, parity, system.shift);
      m_state->require_system(call, system.x, b, parity);
      const double tolerance = system.tolerance.value_or(1);
      detail::require(tolerance > 0 && std::isfinite(tolerance), call, ": a shift's tolerance is ",
                      tolerance, " but must be positive");
      for (const auto* other = systems.data(); other != &system; ++other) {
        detail::require(other->x.view().data() != system.x.view().data(), call,
                        ": two shifts have one field for their solutions; give each its own");
      }
      parameters.insert(parameters.end(), {system.shift, tolerance});
    }
  });
  detail::Attempt attempt(call, dslash.lattice, options, detail::default_tolerance<Real>,
                          parameters);

  const double least = std::ranges::min(systems, {}, &ShiftedSystem<Real, Space>::shift).shift;
  std::vector<detail::Shifted<Vector>> shifted;
  for (const auto& system : systems) {
    tolerances.push_back(system.tolerance.value_or(attempt.tolerance()));
    shifted.push_back({system.x, system.shift - least, tolerances.back()});
  }
  const std::vector<double> reference = detail::source_norms(call, dslash.exec, b, parity);
  detail::iterate_shifted(dslash.exec, attempt, m_state->workspace,
                          m_state->dslash.shifted(least, parity), shifted, b, reference[0], parity);

  // This finds each true residual, and iterates further only where rounding has left it too large.
  std::vector<double> residuals;
  for (std::size_t k = 0; k < systems.size(); ++k) {
    residuals.push_back(m_state->solve_schur(attempt, systems[k].x, b, parity, systems[k].shift,
                                             reference, tolerances[k], false)[0]);
  }
  return attempt.finish(residuals, tolerances);
}

template class StaggeredSolver<unit::Real, Half, unit::Space>;
template class StaggeredSolver<unit::Real, float, unit::Space>;
#if QUARKOS_UNIT_IN_DOUBLE
template class StaggeredSolver<double, double, unit::Space>;
#endif

}  // namespace quarkos
