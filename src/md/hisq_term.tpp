#include <quarkos/md/hisq_term.hpp>

#include <cmath>
#include <type_traits>

#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

namespace quarkos {

/// The pseudofermion and all that acts on it, in one precision.
template <class Real, class Space>
template <class Precision>
class HisqTerm<Real, Space>::Quarks {
  using Vector = VectorField<Precision, Space>;

 public:
  Quarks(const ExecutionSpace<Space>& exec, const Lattice& lattice, const HisqTermOptions& options)
      : m_exec(exec),
        m_options(options),
        m_hisq(exec, lattice, {{options.naik_epsilon}, options.time_boundary, options.projection}),
        m_pseudofermion(detail::make_collectively<Vector>(exec, lattice, {.parity = Parity::even})),
        m_work(detail::make_collectively<Vector>(exec, lattice)),
        m_force_terms{{m_work, /*residue=*/1, options.naik_epsilon}} {}

  template <class Format>
  const Vector& draw(const LinkField<Format, Space>& links, std::uint64_t seed) {
    set_links(links);
    // The even part of (D + 2m)† η has the covariance 4m² − D².
    fill_gaussian(m_exec, m_work, seed);
    m_dslash->apply_and_add(m_pseudofermion, -1, m_work, 2 * m_options.mass, m_work, Parity::even);
    m_has_pseudofermion = true;
    return m_pseudofermion;
  }

  void adopt(const VectorField<double, Space>& pseudofermion) {
    if constexpr (!std::is_same_v<Precision, double>) copy(m_exec, m_pseudofermion, pseudofermion);
    m_has_pseudofermion = true;
  }

  template <class Format>
  double action(const LinkField<Format, Space>& links) {
    solve("HisqTerm::action", links, m_options.action_tolerance);
    return inner_product(m_exec, m_pseudofermion, m_work).real();
  }

  void add_force(const MomentumField<Precision, Space>& momentum,
                 const LinkField<Precision, Space>& links, double step) {
    constexpr double usual = std::is_same_v<Precision, double> ? 1e-8 : 1e-4;
    solve("HisqTerm::add_force", links, m_options.force_tolerance.value_or(usual));
    m_dslash->apply(m_work, m_work, Parity::odd);
    m_hisq.add_force(momentum, m_force_terms, step);
  }

 private:
  template <class Format>
  void set_links(const LinkField<Format, Space>& links) {
    m_hisq.smear(links);
    if (m_solver) {
      m_dslash->set_links(m_hisq.fat_links(), m_hisq.long_links());
    } else {
      m_solver.emplace(m_dslash.emplace(m_exec, m_hisq.fat_links(), m_hisq.long_links()));
    }
  }

  /// Leaves (4m² − D²)⁻¹φ on the even sites of the work vector.
  template <class Format>
  void solve(const char* call, const LinkField<Format, Space>& links,
             std::optional<double> tolerance) {
    detail::require(m_has_pseudofermion, call, ": there is no pseudofermion; call refresh first");
    set_links(links);
    m_solver->solve_schur(m_work, m_pseudofermion, Parity::even,
                          4 * m_options.mass * m_options.mass,
                          {.tolerance = tolerance, .max_iterations = m_options.max_iterations});
  }

  ExecutionSpace<Space> m_exec;
  HisqTermOptions m_options;
  Hisq<Precision, Space> m_hisq;
  Vector m_pseudofermion;
  Vector m_work;
  typename Hisq<Precision, Space>::Terms m_force_terms;
  bool m_has_pseudofermion = false;
  // These two are made from the first links.
  std::optional<StaggeredDslash<Precision, Space>> m_dslash;
  std::optional<StaggeredSolver<Precision, Precision, Space>> m_solver;
};

template <class Real, class Space>
HisqTerm<Real, Space>::HisqTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                const HisqTermOptions& options) {
  detail::collectively(lattice, [&] {
    detail::require(std::isfinite(options.mass) && options.mass > 0, "HisqTerm: the mass is ",
                    options.mass, " but must be positive");
  });
  m_for_action = std::make_shared<Quarks<double>>(exec, lattice, options);
  if constexpr (std::is_same_v<Real, double>) {
    m_for_force = m_for_action;
  } else {
    m_for_force = std::make_shared<Quarks<Real>>(exec, lattice, options);
  }
}

template <class Real, class Space>
void HisqTerm<Real, Space>::refresh(const Links& links, std::uint64_t seed) {
  m_for_force->adopt(m_for_action->draw(links, seed));
}

template <class Real, class Space>
void HisqTerm<Real, Space>::refresh_in_double(const LinkField<double, Space>& links,
                                              const Links& /*rounded*/, std::uint64_t seed) {
  m_for_force->adopt(m_for_action->draw(links, seed));
}

template <class Real, class Space>
double HisqTerm<Real, Space>::action(const Links& links) {
  return m_for_action->action(links);
}

template <class Real, class Space>
double HisqTerm<Real, Space>::action_in_double(const LinkField<double, Space>& links,
                                               const Links& /*rounded*/) {
  return m_for_action->action(links);
}

template <class Real, class Space>
void HisqTerm<Real, Space>::add_force(const Momentum& momentum, const Links& links, double step) {
  m_for_force->add_force(momentum, links, step);
}

template class HisqTerm<unit::Real, unit::Space>;

}  // namespace quarkos
