#include <quarkos/solver/staggered.hpp>

#include "solver/conjugate_gradients.hpp"
#include "solver/staggered_modes.hpp"
#include "solver/workspace.hpp"

namespace quarkos {

template <class Real, class Sloppy, class Space>
struct StaggeredSolver<Real, Sloppy, Space>::State {
  State(const Calls& full, SloppyCalls low)
      : dslash(full),
        sloppy(std::move(low)),
        solves(full.exec, full.lattice),
        workspace(full.exec, full.lattice) {}

  detail::Problem<Vector, SloppyVector> problem(
      const std::vector<ShiftedSystem<Real, Space>>& systems, const Vector& b,
      Parity parity) const {
    return {dslash.minus_square(),
            sloppy.minus_square(),
            systems,
            b,
            parity,
            modes[parity == Parity::odd ? 1 : 0]};
  }

  SolverReport solve_schur(const char* call, const std::vector<ShiftedSystem<Real, Space>>& systems,
                           const Vector& b, Parity parity, const SolverOptions& options) const {
    detail::require_one_parity(call, dslash.lattice, parity);
    return solves.solve(call, problem(systems, b, parity), options);
  }

  Calls dslash;
  SloppyCalls sloppy;
  detail::Solves<Vector, SloppyVector> solves;
  detail::Workspace<Vector> workspace;
  /// On the even sites, and on the odd ones.
  std::array<std::optional<detail::AnyModes<Vector>>, 2> modes;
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
    detail::require_system(call, dslash.lattice, x, b, Parity::both);
    detail::require(std::isnormal(mass), call, ": the mass is ", mass,
                    " but must be finite and not zero");
  });
  detail::Attempt attempt(call, dslash.lattice, options, detail::default_tolerance<Real>,
                          {mass, static_cast<double>(b.components())});
  const Vector r = m_state->workspace.get(0, {.components = b.components()});
  const Vector source =
      m_state->workspace.get(0, {.parity = Parity::even, .components = b.components()});

  // With (4m² − D²) e = 2m r − D r on the even sites, the odd ones have 2m e = r − D e. The even
  // sites of r − M e are then the first equation's residual over 2m.
  const auto correct = [&](const std::vector<double>& references, double tolerance) {
    dslash.apply_and_add(source, -1, r, 2 * mass, r, Parity::even);
    auto problem = m_state->problem({{r, 4 * mass * mass, tolerance}}, source, Parity::even);
    for (const double reference : references)
      problem.references.push_back(2 * std::fabs(mass) * reference);
    detail::clear_solutions(dslash.exec, problem.slots(), r, references, false);
    m_state->solves.iterate(attempt, problem);
    dslash.apply_and_add(r, -1 / (2 * mass), r, 1 / (2 * mass), r, Parity::odd);
  };
  const auto matrix = [&](const Vector& out, const Vector& in) {
    dslash.apply_and_add(out, 1, in, 2 * mass, in, Parity::both);
  };
  return m_state->solves.solve_by_correction(attempt, {Parity::both, 1}, matrix, x, b, r, correct);
}

template <class Real, class Sloppy, class Space>
SolverReport StaggeredSolver<Real, Sloppy, Space>::solve_schur(const Vector& x, const Vector& b,
                                                               Parity parity, double shift,
                                                               const SolverOptions& options) {
  return m_state->solve_schur("StaggeredSolver::solve_schur", {{x, shift}}, b, parity, options);
}

template <class Real, class Sloppy, class Space>
SolverReport StaggeredSolver<Real, Sloppy, Space>::solve_shifted(
    const std::vector<ShiftedSystem<Real, Space>>& systems, const Vector& b, Parity parity,
    const SolverOptions& options) {
  return m_state->solve_schur("StaggeredSolver::solve_shifted", systems, b, parity, options);
}

template <class Real, class Sloppy, class Space>
void StaggeredSolver<Real, Sloppy, Space>::deflate(const detail::AnyModes<Vector>& modes) {
  const Parity parity = detail::vectors_of(modes).parity();
  detail::require_one_parity("StaggeredSolver::deflate", m_state->dslash.lattice, parity);
  m_state->modes[parity == Parity::odd ? 1 : 0] = modes;
}

template <class Real, class Sloppy, class Space>
void StaggeredSolver<Real, Sloppy, Space>::forget_modes() {
  m_state->modes = {};
}

template <class Real, class Sloppy, class Space>
bool StaggeredSolver<Real, Sloppy, Space>::fit(const detail::AnyModes<Vector>& modes) const {
  return !detail::misfit_of("StaggeredSolver::fit", m_state->dslash, modes);
}

template class StaggeredSolver<unit::Real, Half, unit::Space>;
template class StaggeredSolver<unit::Real, float, unit::Space>;
template class ConjugateGradients<VectorField<unit::Real, unit::Space>,
                                  VectorField<Half, unit::Space>>;
template class ConjugateGradients<VectorField<unit::Real, unit::Space>,
                                  VectorField<float, unit::Space>>;
#if QUARKOS_UNIT_IN_DOUBLE
template class StaggeredSolver<double, double, unit::Space>;
template class ConjugateGradients<VectorField<double, unit::Space>>;
#endif

}  // namespace quarkos
