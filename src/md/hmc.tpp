#include <quarkos/md/hmc.hpp>

#include <cmath>
#include <cstddef>
#include <utility>

#include <quarkos/algebra/detail/philox.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/unitary.hpp>

#include "md/checks.hpp"
#include "md/rounded_term.hpp"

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
  m_scales = detail::in_double(exec, lattice, std::move(scales));
}

template <class Real, class Space>
TrajectoryReport Hmc<Real, Space>::run_trajectory(const Links& links, std::uint64_t number,
                                                  Accept accept) {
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
  const auto bits = [&](std::uint32_t use) { return random_bits(m_options.seed, number, use); };

  copy(m_exec, m_proposal, links);
  reunitarize(m_exec, m_proposal);
  fill_gaussian_momenta(m_exec, m_momentum, bits(for_momenta));
  std::uint32_t use = for_first_term;
  for (const auto& scale : m_scales) {
    for (const auto& term : scale.terms) term->refresh(m_proposal, bits(use++));
  }

  const std::vector<double> before = energies();
  integrate(m_exec, m_proposal, m_momentum, m_scales, m_options.length);
  const std::vector<double> after = energies();
  double delta_h = 0;
  for (std::size_t i = 0; i < before.size(); ++i) delta_h += after[i] - before[i];
  detail::require(std::isfinite(delta_h), call, ": the energy changed by ", delta_h,
                  " in trajectory ", number, "; check the terms, or take more steps");

  const bool accepted =
      accept == Accept::always || uniform(bits(for_accept_step)) < std::exp(-delta_h);
  if (accepted) copy(m_exec, links, m_proposal);
  return {delta_h, accepted};
}

template <class Real, class Space>
std::vector<double> Hmc<Real, Space>::energies() {
  std::vector<double> parts{kinetic_energy(m_exec, m_momentum)};
  for (const auto& scale : m_scales) {
    for (const auto& term : scale.terms) parts.push_back(term->action(m_proposal));
  }
  return parts;
}

template class Hmc<unit::Real, unit::Space>;

}  // namespace quarkos
