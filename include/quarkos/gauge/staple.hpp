#pragma once

/// \file
/// Staples, at one site for users' kernels and over a whole field.

#include <concepts>

#include <quarkos/kernel/for_each.hpp>

namespace quarkos {

/// Adds the upper and the lower ν-staple around a matrix field X that lives on μ-links:
///
///     sum += U_ν(x) X(x+ν) U_ν(x+μ)† + U_ν(x−ν)† X(x−ν) U_ν(x−ν+μ)
///
/// `links(site, direction)` gives U and `middle(site)` gives X. Both must reach one site beyond the
/// local ones, and `links` also the diagonal ghosts.
template <class T, class Links, class Middle, class Site>
KOKKOS_FORCEINLINE_FUNCTION void add_staples(ColorMatrix<T>& sum, const Links& links,
                                             const Middle& middle, const Site& x, int mu, int nu) {
  const auto far = links(hop(x, mu), nu);
  add_product(sum, links(x, nu), middle(hop(x, nu)), adjoint(far));
  const Site below = hop(x, nu, -1);
  const auto near = links(below, nu);
  add_product(sum, adjoint(near), middle(below), links(hop(below, mu), nu));
}

/// The sum of the six staples around the link U_μ(x).
template <class Links, class Site>
KOKKOS_FORCEINLINE_FUNCTION auto staple_sum(const Links& links, const Site& x, int mu) {
  decltype(links(x, mu)) sum{};
  QUARKOS_KEEP_LOOP
  for (int nu = 0; nu < 4; ++nu) {
    if (nu == mu) continue;
    add_staples(
        sum, links, [&](const Site& y) { return links(y, mu); }, x, mu, nu);
  }
  return sum;
}

namespace detail {

struct StapleSum {
  template <class X, class Links, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const Links& links, const Out& out) const {
    out.store(x, mu, staple_sum(links, x, mu));
  }
};

}  // namespace detail

/// Sets each link of `out` to the sum of its six staples. Collective.
template <std::floating_point Real, class Format, class Space>
inline void staple_sum(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& out,
                       const LinkField<Format, Space>& links) {
  detail::require_sites("staple_sum", links.lattice(), links);
  // Of all factors, only the boundary's is the same for a link and its staples.
  const LinkConventions kept{.time_boundary = links.conventions().time_boundary};
  detail::require(out.conventions() == LinkConventions{} || out.conventions() == kept,
                  "staple_sum: the output declares phases, signs or scales that the staples do not "
                  "have; use a field without");
  for_each_site(exec, {"quarkos::staple_sum", {4 * 12 * detail::product_flops}},
                all_links(links.lattice()), read(links, reach(1, Corners::diagonal)), write(out),
                detail::StapleSum{});
}

}  // namespace quarkos
