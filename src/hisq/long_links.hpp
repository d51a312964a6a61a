#pragma once

/// \file
/// The Naik path and its force.

#include <quarkos/field/for_each.hpp>
#include <quarkos/hisq/smearing.hpp>

namespace quarkos {
namespace detail {

template <class Links>
struct LongLinks {
  typename Links::raw_accessor_type out, links;
  typename Links::real_type weight;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    out.store(x, mu, weight * (links(x, mu) * links(hop(x, mu), mu) * links(hop(x, mu, 2), mu)));
  }
};

/// A link is the first, second or third of a long link. The second's O lies on the other parity.
template <class Links>
struct LongLinkForce {
  typename Links::raw_accessor_type force, links, outer;
  typename Links::real_type weight;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    const auto u = [&](int steps) { return links(hop(x, mu, steps), mu); };
    const auto o = [&](int steps) { return outer(hop(x, mu, steps), mu); };
    const auto behind = u(-1);
    auto paths = u(1) * (u(2) * o(0) - o(-1) * behind);
    add_product(paths, o(-2) * u(-2), behind);
    auto sum = force(x, mu);
    add_scaled(sum, weight, paths);
    force.store(x, mu, sum);
  }
};

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_long_links(const Links& out, const Links& links,
                                           const PathWeights& weights) {
  const Work work{4 * 2 * detail::product_flops, 8 * detail::record_bytes<Links>};
  detail::for_each(
      m_exec, links, {"quarkos::hisq::long_links", work},
      {.box = m_lattice.geometry().local_box(), .tasks = 4, .tile_rows = 16, .tile_planes = 8},
      detail::LongLinks<Links>{out.raw_accessor(), detail::stencil_accessor(links),
                               static_cast<Real>(weights.naik)},
      detail::tuning_for(links));
}

template <class Real, class Space>
void Smearing<Real, Space>::run_long_link_force(const Links& force, const Links& links,
                                                const Links& outer, const PathWeights& weights) {
  const Work work{4 * 5 * detail::product_flops, 16 * detail::record_bytes<Links>};
  detail::for_each(
      m_exec, links, {"quarkos::hisq::long_link_force", work},
      {.box = m_lattice.geometry().local_box(), .tasks = 4, .tile_rows = 16, .tile_planes = 8},
      detail::LongLinkForce<Links>{force.raw_accessor(), detail::stencil_accessor(links),
                                   detail::stencil_accessor(outer),
                                   static_cast<Real>(weights.naik)},
      detail::tuning_for(links).restoring(force));
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_LONG_LINKS(Real, Space)                                    \
  template void Smearing<Real, Space>::run_long_links(const Links&, const Links&,      \
                                                      const PathWeights&);             \
  template void Smearing<Real, Space>::run_long_link_force(const Links&, const Links&, \
                                                           const Links&, const PathWeights&);
