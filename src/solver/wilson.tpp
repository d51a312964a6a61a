#include <quarkos/solver/wilson.hpp>

#include "solver/conjugate_gradients.hpp"
#include "solver/workspace.hpp"

namespace quarkos {
namespace detail {

/// S S† for the Schur complement S. Unlike that of S†S, its residual is the one of S itself.
template <class Spinors>
Operator<Spinors> normal_operator(const WilsonCalls<Spinors>& dirac) {
  const auto apply = [&dirac](const Spinors& out, const Spinors& in,
                              const typename Spinors::memory_type& spare) {
    const Spinors between(spare, dirac.lattice, in.options());
    dirac.apply_schur(between, in, Dagger::yes);
    dirac.apply_schur(out, between, Dagger::no);
  };
  return {apply, accuracy_of<typename Spinors::format_type>, /*built_in=*/true,
          dirac.coupled_components};
}

}  // namespace detail

template <class Real, class Sloppy, class Space>
struct WilsonSolver<Real, Sloppy, Space>::State {
  using Low = SpinorField<Sloppy, Space>;

  State(const Calls& full, SloppyCalls low)
      : dirac(full),
        sloppy(std::move(low)),
        solves(full.exec, full.lattice),
        workspace(full.exec, full.lattice) {}

  /// With S e = r + κ H A⁻¹ r on the even sites, the odd ones have A e = r + κ H e. The even sites
  /// of r − M e are then the first equation's residual.
  void correct(detail::Attempt& attempt, const Spinors& r, const std::vector<double>& references,
               double tolerance, Checkerboarding checkerboarding) {
    const auto half = [&](int number, Parity parity) {
      FieldOptions shape{.components = r.components()};
      (checkerboarding == Checkerboarding::five_dimensional ? shape.parity_5d : shape.parity) =
          parity;
      return workspace.get(number, shape);
    };
    const Spinors source = half(0, Parity::even);
    const Spinors even = half(1, Parity::even);
    const Spinors r_odd = half(0, Parity::odd);
    const Spinors odd = half(1, Parity::odd);

    copy(dirac.exec, source, r);
    copy(dirac.exec, r_odd, r);
    dirac.invert_diagonal(odd, r_odd, Dagger::no);
    dirac.hop(even, odd, {});
    detail::combine(dirac.exec, 1, source, dirac.kappa, even);

    detail::combine(dirac.exec, 0, even, 0, even);
    solves.iterate(attempt, {detail::normal_operator(dirac),
                             detail::normal_operator(sloppy),
                             {{even, 0, tolerance}},
                             source,
                             source.parity(),
                             /*modes=*/{},
                             references});
    const Spinors& solution = source;
    dirac.apply_schur(solution, even, Dagger::yes);

    dirac.hop(odd, solution, {});
    detail::combine(dirac.exec, 1, r_odd, dirac.kappa, odd);
    dirac.invert_diagonal(odd, r_odd, Dagger::no);
    copy(dirac.exec, r, solution);
    copy(dirac.exec, r, odd);
  }

  Calls dirac;
  SloppyCalls sloppy;
  detail::Solves<Spinors, Low> solves;
  detail::Workspace<Spinors> workspace;
};

template <class Real, class Sloppy, class Space>
WilsonSolver<Real, Sloppy, Space>::WilsonSolver(const Calls& dirac, const SloppyCalls& sloppy)
    : m_state(std::make_unique<State>(dirac, sloppy)) {
  detail::require(dirac.lattice == sloppy.lattice,
                  "WilsonSolver: the two operators must live on one Lattice");
}

template <class Real, class Sloppy, class Space>
WilsonSolver<Real, Sloppy, Space>::WilsonSolver(WilsonSolver&&) noexcept = default;
template <class Real, class Sloppy, class Space>
WilsonSolver<Real, Sloppy, Space>& WilsonSolver<Real, Sloppy, Space>::operator=(
    WilsonSolver&&) noexcept = default;
template <class Real, class Sloppy, class Space>
WilsonSolver<Real, Sloppy, Space>::~WilsonSolver() = default;

template <class Real, class Sloppy, class Space>
SolverReport WilsonSolver<Real, Sloppy, Space>::solve(const Spinors& x, const Spinors& b,
                                                      Checkerboarding checkerboarding,
                                                      const SolverOptions& options) {
  const char* call = "WilsonSolver::solve";
  const Calls& dirac = m_state->dirac;
  detail::collectively(dirac.lattice, [&] {
    detail::require(x.parity_5d() == Parity::both && b.parity_5d() == Parity::both, call,
                    ": the fields must hold all slices");
    detail::require_system(call, dirac.lattice, x, b, Parity::both);
    detail::require_whole_sources(call, b, dirac.coupled_components);
    detail::require(
        dirac.coupled_components == 0 || checkerboarding == Checkerboarding::four_dimensional, call,
        ": only a domain wall has a five-dimensional checkerboard");
  });
  detail::Attempt attempt(
      call, dirac.lattice, options, detail::default_tolerance<Real>,
      {static_cast<double>(checkerboarding), static_cast<double>(b.components())});
  const auto matrix = [&](const Spinors& out, const Spinors& in) {
    dirac.apply(out, in, Dagger::no);
  };
  const Spinors r = m_state->workspace.get(0, {.components = b.components()});
  return m_state->solves.solve_by_correction(
      attempt,
      {Parity::both, dirac.coupled_components == 0 ? b.components() : dirac.coupled_components},
      matrix, x, b, r, [&](const std::vector<double>& references, double tolerance) {
        m_state->correct(attempt, r, references, tolerance, checkerboarding);
      });
}

template <class Real, class Sloppy, class Space>
SolverReport WilsonSolver<Real, Sloppy, Space>::solve_shifted(
    const std::vector<Shifted<Spinors>>& systems, const Spinors& b, const SolverOptions& options) {
  const char* call = "WilsonSolver::solve_shifted";
  detail::collectively(m_state->dirac.lattice, [&] {
    detail::require((b.parity() == Parity::both) != (b.parity_5d() == Parity::both), call,
                    ": the source must hold one parity, in four dimensions or in five");
  });
  return m_state->solves.solve(call,
                               {detail::normal_operator(m_state->dirac),
                                detail::normal_operator(m_state->sloppy), systems, b, b.parity()},
                               options);
}

template class WilsonSolver<unit::Real, Half, unit::Space>;
template class WilsonSolver<unit::Real, float, unit::Space>;
template class ConjugateGradients<SpinorField<unit::Real, unit::Space>,
                                  SpinorField<Half, unit::Space>>;
template class ConjugateGradients<SpinorField<unit::Real, unit::Space>,
                                  SpinorField<float, unit::Space>>;
#if QUARKOS_UNIT_IN_DOUBLE
template class WilsonSolver<double, double, unit::Space>;
template class ConjugateGradients<SpinorField<double, unit::Space>>;
#endif

}  // namespace quarkos
