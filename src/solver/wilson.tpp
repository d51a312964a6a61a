#include <quarkos/solver/wilson.hpp>

#include "solver/conjugate_gradients.hpp"

namespace quarkos {
namespace detail {

/// A Wilson-type operator with the scratch that its normal equations need.
template <class Spinors>
class WilsonNormal : public WilsonCalls<Spinors> {
 public:
  explicit WilsonNormal(const WilsonCalls<Spinors>& calls)
      : WilsonCalls<Spinors>(calls), m_between(calls.exec, calls.lattice) {}

  /// S S† for the Schur complement S. Unlike that of S†S, its residual is the one of S itself.
  Operator<Spinors> normal() {
    return [this](const Spinors& out, const Spinors& in) {
      const Spinors& between = m_between.get(0, in.options());
      this->apply_schur(between, in, Dagger::yes);
      this->apply_schur(out, between, Dagger::no);
    };
  }

 private:
  Workspace<Spinors> m_between;
};

}  // namespace detail

template <class Real, class Sloppy, class Space>
struct WilsonSolver<Real, Sloppy, Space>::State {
  using Low = SpinorField<Sloppy, Space>;

  State(const Calls& full, const SloppyCalls& low)
      : dirac(full),
        sloppy(low),
        gradients(full.exec, full.lattice),
        workspace(full.exec, full.lattice) {}

  /// With S e = r + κ H A⁻¹ r on the even sites, the odd ones have A e = r + κ H e. The even sites
  /// of r − M e are then the first equation's residual.
  void correct(detail::Attempt& attempt, const Spinors& r, const std::vector<double>& references,
               double tolerance, Checkerboarding checkerboarding) {
    const auto half = [&](int number, Parity parity) -> const Spinors& {
      FieldOptions shape{.components = r.components()};
      (checkerboarding == Checkerboarding::five_dimensional ? shape.parity_5d : shape.parity) =
          parity;
      return workspace.get(number, shape);
    };
    const Spinors& source = half(0, Parity::even);
    const Spinors& even = half(1, Parity::even);
    const Spinors& r_odd = half(0, Parity::odd);
    const Spinors& odd = half(1, Parity::odd);

    copy(dirac.exec, source, r);
    copy(dirac.exec, r_odd, r);
    dirac.invert_diagonal(odd, r_odd, Dagger::no);
    dirac.hop(even, odd, {});
    detail::combine(dirac.exec, detail::whole(source), source, 1, source, dirac.kappa, even);

    detail::set_to_zero(dirac.exec, detail::whole(even), even);
    gradients.solve(attempt, {dirac.normal(), sloppy.normal(), even, source, even.options(),
                              references, tolerance, true});
    const Spinors& solution = source;
    dirac.apply_schur(solution, even, Dagger::yes);

    dirac.hop(odd, solution, {});
    detail::combine(dirac.exec, detail::whole(r_odd), r_odd, 1, r_odd, dirac.kappa, odd);
    dirac.invert_diagonal(odd, r_odd, Dagger::no);
    copy(dirac.exec, r, solution);
    copy(dirac.exec, r, odd);
  }

  detail::WilsonNormal<Spinors> dirac;
  detail::WilsonNormal<Low> sloppy;
  detail::ConjugateGradients<Spinors, Low> gradients;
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
    for (const Spinors& field : {x, b}) {
      detail::require_sites(call, dirac.lattice, field);
      detail::require(field.parity_5d() == Parity::both, call, ": the fields must hold all slices");
    }
    detail::require_same_components(call, x, b);
    detail::require_distinct(call, x, b);
    detail::require(dirac.is_domain_wall || checkerboarding == Checkerboarding::four_dimensional,
                    call, ": only a domain wall has a five-dimensional checkerboard");
  });
  detail::Attempt attempt(
      call, dirac.lattice, options, detail::default_tolerance<Real>,
      {static_cast<double>(checkerboarding), static_cast<double>(b.components())});
  const detail::Operator<Spinors> matrix = [&](const Spinors& out, const Spinors& in) {
    dirac.apply(out, in, Dagger::no);
  };
  return detail::solve_by_correction(
      dirac.exec, attempt, matrix, x, b, m_state->workspace.get(0, {.components = b.components()}),
      [&](const Spinors& r, const std::vector<double>& references, double tolerance) {
        m_state->correct(attempt, r, references, tolerance, checkerboarding);
      });
}

template class WilsonSolver<unit::Real, Half, unit::Space>;
template class WilsonSolver<unit::Real, float, unit::Space>;
#if QUARKOS_UNIT_IN_DOUBLE
template class WilsonSolver<double, double, unit::Space>;
#endif

}  // namespace quarkos
