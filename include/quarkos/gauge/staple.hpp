#pragma once

/// \file
/// Staples, at one site for users' kernels and over a whole field.

#include <concepts>

#include <quarkos/field/field.hpp>
#include <quarkos/field/for_each.hpp>
#include <quarkos/halo/halo.hpp>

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

template <class Out, class Links>
struct StapleSum {
  Out out;
  Links links;

  template <class Site>
  KOKKOS_FUNCTION void operator()(const Site& x, int mu) const {
    out.store(x, mu, staple_sum(links, x, mu));
  }
};

}  // namespace detail

/// Sets each link of `out` to the sum of its six staples. Collective: it fetches the ghosts that
/// it needs, and waits for the result.
template <std::floating_point Real, class Format, class Space>
void staple_sum(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& out,
                const LinkField<Format, Space>& links) {
  using Links = LinkField<Format, Space>;
  const Lattice& lattice = links.lattice();
  detail::require_sites("staple_sum", lattice, out);
  detail::require_distinct("staple_sum", out, links);
  // Of all factors, only the boundary's is the same for a link and its staples.
  const LinkConventions kept{.time_boundary = links.conventions().time_boundary};
  detail::require(out.conventions() == LinkConventions{} || out.conventions() == kept,
                  "staple_sum: the output declares phases, signs or scales that the staples do not "
                  "have; use a field without");

  const Coords depth = lattice.border(1);
  Halo<Links> halo(exec, links, HaloOptions::around(depth, Corners::diagonal));
  halo.start(links);
  halo.finish();
  const Work work{4 * 12 * detail::product_flops,
                  4 * (detail::record_bytes<Links> + detail::record_bytes<LinkField<Real, Space>>)};
  detail::for_each(
      exec, links, {"quarkos::staple_sum", work},
      {.box = lattice.geometry().local_box(), .tasks = 4},
      detail::StapleSum<decltype(out.raw_accessor()), typename Halo<Links>::raw_accessor_type>{
          out.raw_accessor(), halo.raw_accessor(links)});
  detail::fence(exec, "quarkos::staple_sum");  // the kernel reads the halo's buffer
}

}  // namespace quarkos
