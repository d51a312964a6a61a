#include <quarkos/md/hmc.hpp>

#include <cmath>
#include <cstddef>
#include <utility>

#include <quarkos/algebra/detail/philox.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "md/checks.hpp"
#include "md/driven_term.hpp"

namespace quarkos {
namespace {

/// What a trajectory needs random numbers for. The terms follow the first in their order.
enum Purpose : std::uint32_t { for_accept_step, for_momenta, for_first_term };

std::uint32_t low(std::uint64_t n) { return n & UINT32_MAX; }
std::uint32_t high(std::uint64_t n) { return n >> 32; }

std::uint64_t random_bits(std::uint64_t seed, std::uint64_t trajectory, std::uint32_t use) {
  // No field's counter ends in this word, so a field drawn from the same seed is independent.
  constexpr std::uint32_t mark = UINT32_MAX;
  const auto bits = detail::philox({{low(trajectory), high(trajectory), use, mark}}, seed);
  return std::uint64_t{bits.v[0]} << 32 | bits.v[1];
}

/// In [0, 1).
double uniform(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

template <class... Numbers>
void require_same(const Lattice& lattice, const char* what, Numbers... numbers) {
  communicator_of(lattice).require_same(what, {static_cast<double>(numbers)...});
}

}  // namespace

template <class Real, class Space>
Hmc<Real, Space>::Hmc(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                      TimeScales<Real, Space> scales, const HmcOptions& options)
    : m_exec(exec),
      m_options(options),
      m_proposal(detail::make_collectively<LinkField<double, Space>>(exec, lattice)),
      m_momentum(detail::make_collectively<MomentumField<double, Space>>(exec, lattice)) {
  detail::collectively(lattice, [&] { detail::check("Hmc", scales, options.length); });
  require_same(lattice, "Hmc: the options", options.length, low(options.seed), high(options.seed),
               scales.size());
  for (const auto& scale : scales) {
    require_same(lattice, "Hmc: the time scales", scale.terms.size(), scale.steps,
                 static_cast<int>(scale.scheme));
  }
  for (auto& scale : scales) {
    m_scales.push_back({{}, scale.steps, scale.scheme});
    for (auto& term : scale.terms) {
      m_terms.push_back(std::make_shared<detail::DrivenTerm<Real, Space>>(
          exec, lattice, std::move(term), options.watch));
      m_scales.back().terms.push_back(m_terms.back());
    }
  }
}

template <class Real, class Space>
void Hmc<Real, Space>::set_steps(int steps) {
  require_same(m_proposal.lattice(), "Hmc::set_steps: the steps", steps);
  auto scales = m_scales;
  scales.front().steps = steps;
  detail::check("Hmc::set_steps", scales, m_options.length);
  m_scales = std::move(scales);
}

template <class Real, class Space>
std::vector<double> Hmc<Real, Space>::forces() const {
  std::vector<double> sizes;
  sizes.reserve(m_terms.size());
  for (const auto& term : m_terms) sizes.push_back(term->first_force());
  return sizes;
}

template <class Real, class Space>
void Hmc<Real, Space>::check(const FieldBase& links, std::uint64_t number, Accept accept) const {
  const char* call = "Hmc::run_trajectory";
  const Lattice& lattice = m_proposal.lattice();
  detail::collectively(lattice, [&] {
    detail::require_sites(call, lattice, links);
    detail::require(links.conventions() == LinkConventions{}, call,
                    ": the field's conventions declare phases, signs or scales; take them off with "
                    "apply_conventions");
  });
  require_same(lattice, "Hmc::run_trajectory: the arguments", low(number), high(number),
               static_cast<int>(accept));
}

template <class Real, class Space>
TrajectoryReport Hmc<Real, Space>::run_proposal(std::uint64_t number, Accept accept) {
  const auto bits = [&](std::uint32_t use) { return random_bits(m_options.seed, number, use); };
  reunitarize(m_exec, m_proposal);
  fill_gaussian_momenta(m_exec, m_momentum, bits(for_momenta));
  std::uint32_t use = for_first_term;
  for (const auto& term : m_terms) term->refresh(m_proposal, bits(use++));

  // H is taken term by term, as its differences keep more digits that way.
  const double kinetic_before = kinetic_energy(m_exec, m_momentum);
  std::vector<double> before;
  for (const auto& term : m_terms) {
    const std::optional<double> known = term->refreshed_action();
    before.push_back(known ? *known : term->action(m_proposal));
  }
  integrate(m_exec, m_proposal, m_momentum, m_scales, m_options.length);
  double delta_h = kinetic_energy(m_exec, m_momentum) - kinetic_before;
  for (std::size_t i = 0; i < m_terms.size() && std::isfinite(delta_h); ++i)
    delta_h += m_terms[i]->action(m_proposal) - before[i];
  if (!std::isfinite(delta_h)) {
    throw EnergyNotFinite(detail::concatenate("Hmc::run_trajectory: the energy changed by ",
                                              delta_h, " in trajectory ", number,
                                              "; check the terms, or take more steps"));
  }
  return {delta_h, accept == Accept::always || uniform(bits(for_accept_step)) < std::exp(-delta_h)};
}

template class Hmc<unit::Real, unit::Space>;

}  // namespace quarkos
