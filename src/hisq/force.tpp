#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/hisq/force.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "hisq/slice_batch.hpp"

namespace quarkos {
namespace detail {

/// The last stage, from an outer-product field to the Lie algebra: out = factor σ TA(U O), or out
/// += that.
template <bool Add, class Real>
struct CompleteForce {
  Real factor;

  template <class X, class Out, class U, class O>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const Out& out, const U& links,
                                              const O& outer) const {
    const auto force = traceless_antihermitian(links(x, mu) * outer(x, mu));
    decltype(links(x)) sum{};
    if constexpr (Add) sum = out(x, mu);
    add_scaled(sum, x.parity() == Parity::even ? factor : -factor, force);
    out.store(x, mu, sum);
  }
};

template <bool Add, class Out, class Links>
void complete_force(const typename Links::execution_space& exec, const Out& out, const Links& links,
                    const Links& outer, double factor) {
  using Real = typename Links::real_type;
  for_each_site(exec,
                Loop("quarkos::hisq::complete_force", {4 * (product_flops + 2 * scaled_sum_flops)})
                    .with_tuning(!is_host<typename Links::execution_space>),
                all_links(links.lattice()), out, read(links), read(outer, in_place),
                CompleteForce<Add, Real>{static_cast<Real>(factor)});
}

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_complete_force(const Links& force, const Links& links) {
  detail::complete_force<false>(m_exec, write(force), links, force, 1);
}

template <class Real, class Space>
void TwoLevelForce<Real, Space>::check(const FieldBase& momentum,
                                       const SmearingLevels<Real, Space>& levels,
                                       const Terms& terms, double step) const {
  const char* call = "TwoLevelForce::add_force";
  std::vector<double> arguments{step};
  detail::collectively(m_lattice, [&] {
    detail::require_sites(call, m_lattice, momentum);
    for (const Links* links : {&levels.u, &levels.v, &levels.w}) {
      detail::require_sites(call, m_lattice, *links);
    }
    for (const PathWeights& weights : std::array{levels.first, levels.second}) {
      detail::check(call, weights);
      arguments.insert(arguments.end(), {weights.one_link, weights.three_link, weights.five_link,
                                         weights.seven_link, weights.lepage});
    }
    detail::require(std::isfinite(step), call, ": the step is ", step, " but must be finite");
    const std::size_t vectors = detail::count_vectors<Real, Space>(terms);
    detail::require(vectors >= 1 && vectors <= max_components, call, ": there are ", vectors,
                    " terms, but there must be from 1 to ", max_components);
    arguments.push_back(static_cast<double>(vectors));
    for (const auto& term : terms) {
      detail::require_sites(call, m_lattice, term.vector);
      for (const double weight : std::array{term.fat, term.one_link, term.naik}) {
        detail::require(std::isfinite(weight), call, ": a term's weight is ", weight,
                        " but must be finite");
        arguments.push_back(weight);
      }
    }
  });
  communicator_of(m_lattice).require_same(
      "TwoLevelForce::add_force: the weights, the terms or the step", arguments);
}

template <class Real, class Space>
void TwoLevelForce<Real, Space>::check_size(const Terms& terms, double step) const {
  // Above this, what underflows is less than a rounding.
  constexpr double least = std::numeric_limits<Real>::min() / std::numeric_limits<Real>::epsilon();
  const auto refuse = [&](const char* what, double size) {
    detail::fail("TwoLevelForce::add_force: ", what, " of the size ", size, ", but this precision ",
                 "loses digits below ", least, "; rescale the vectors and weights, or use double");
  };
  if (step != 0 && std::fabs(step) < least) refuse("the step is", step);
  double largest = 0;
  for (const auto& term : terms) {
    const double weight =
        std::max({std::fabs(term.fat), std::fabs(term.one_link), std::fabs(term.naik)});
    if (weight != 0 && weight < least) refuse("a term's weights are", weight);
    if (largest >= least) continue;  // usually after the first vector
    const double mean = norm2(m_exec, term.vector) / static_cast<double>(m_lattice.volume());
    largest = std::max(largest, weight * mean * std::min(std::fabs(step), 1.0));
  }
  if (0 < largest && largest < least) refuse("the force is", largest);
}

template <class Real, class Space>
ProjectionReport TwoLevelForce<Real, Space>::add_force(const MomentumField<Real, Space>& momentum,
                                                       const SmearingLevels<Real, Space>& levels,
                                                       const Terms& terms,
                                                       Smearing<Real, Space>& smearing,
                                                       Projection<Real, Space>& projection,
                                                       double step) {
  check(momentum, levels, terms, step);
  check_size(terms, step);
  const FieldOptions bordered{.border = m_lattice.border(Smearing<Real, Space>::reach)};
  auto frame =
      m_scratch.lend(3 * m_scratch.template size_of_field<Links>(bordered),
                     std::max(smearing.scratch_bytes(), m_outer_products.scratch_bytes(terms)));
  const auto one_hop = frame.template field<Links>(bordered);
  const auto three_hop = frame.template field<Links>(bordered);
  const auto derivative = frame.template field<Links>(bordered);

  m_outer_products.compute(one_hop, derivative, three_hop, terms);
  // Each border gets the ghosts that its stage declares, and no others.
  auto& halo = detail::kept_halo(m_exec, one_hop,
                                 detail::ghosts_for(m_lattice, detail::reach_of_paths<Links>()));
  halo.exchange(one_hop);
  detail::kept_halo(m_exec, three_hop, {.below = bordered.border, .along_axis_only = true})
      .exchange(three_hop);
  smearing.add_staples_force(derivative, levels.w, one_hop, levels.second);
  smearing.add_long_link_force(derivative, levels.w, three_hop, {.naik = 1});

  const ProjectionReport report = projection.pull_back_force(derivative, levels.v);
  halo.exchange(derivative);

  const Links& force = one_hop;
  Kokkos::deep_copy(m_exec, force.view(), 0);
  smearing.add_staples_force(force, levels.u, derivative, levels.first);
  detail::complete_force<true>(m_exec, update(momentum), levels.u, force, step);
  return report;
}

template void Smearing<unit::Real, unit::Space>::run_complete_force(const Links&, const Links&);
template class TwoLevelForce<unit::Real, unit::Space>;

}  // namespace quarkos
