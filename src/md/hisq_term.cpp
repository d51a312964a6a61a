#include <quarkos/md/hisq_term.hpp>

#include <cmath>
#include <type_traits>

#include <quarkos/field/random.hpp>
#include <quarkos/field/reduce.hpp>

#include "core/targets.hpp"

namespace quarkos {

template <class Real, class Space>
HisqTerm<Real, Space>::HisqTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                const HisqTermOptions& options)
    : m_exec(exec),
      m_options(options),
      m_hisq(exec, lattice, {{options.naik_epsilon}, options.time_boundary, options.projection}),
      m_pseudofermion(detail::make_collectively<Vector>(exec, lattice, {.parity = Parity::even})),
      m_work(detail::make_collectively<Vector>(exec, lattice)),
      m_force_terms{{m_work, /*residue=*/1, options.naik_epsilon}} {
  detail::collectively(lattice, [&] {
    detail::require(std::isfinite(options.mass) && options.mass > 0, "HisqTerm: the mass is ",
                    options.mass, " but must be positive");
  });
}

template <class Real, class Space>
void HisqTerm<Real, Space>::refresh(const Links& links, std::uint64_t seed) {
  set_links(links);
  // The even part of (D + 2m)† η has the covariance 4m² − D².
  fill_gaussian(m_exec, m_work, seed);
  m_dslash->apply_and_add(m_pseudofermion, -1, m_work, 2 * m_options.mass, m_work, Parity::even);
}

template <class Real, class Space>
double HisqTerm<Real, Space>::action(const Links& links) {
  solve("HisqTerm::action", links, m_options.action_tolerance);
  return inner_product(m_exec, m_pseudofermion, m_work).real();
}

template <class Real, class Space>
void HisqTerm<Real, Space>::add_force(const Momentum& momentum, const Links& links, double step) {
  constexpr double usual = std::is_same_v<Real, double> ? 1e-8 : 1e-4;
  solve("HisqTerm::add_force", links, m_options.force_tolerance.value_or(usual));
  m_dslash->apply(m_work, m_work, Parity::odd);
  m_hisq.add_force(momentum, m_force_terms, step);
}

template <class Real, class Space>
void HisqTerm<Real, Space>::set_links(const Links& links) {
  m_hisq.smear(links);
  if (m_solver) {
    m_dslash->set_links(m_hisq.fat_links(), m_hisq.long_links());
  } else {
    m_solver.emplace(m_dslash.emplace(m_exec, m_hisq.fat_links(), m_hisq.long_links()));
  }
}

template <class Real, class Space>
void HisqTerm<Real, Space>::solve(const char* call, const Links& links,
                                  std::optional<double> tolerance) {
  detail::require(m_solver.has_value(), call, ": there is no pseudofermion; call refresh first");
  set_links(links);
  m_solver->solve_schur(m_work, m_pseudofermion, Parity::even, 4 * m_options.mass * m_options.mass,
                        {.tolerance = tolerance, .max_iterations = m_options.max_iterations});
}

#define INSTANTIATE(Real, Space) template class HisqTerm<Real, Space>;
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos
