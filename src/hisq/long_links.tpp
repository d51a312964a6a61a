/// \file
/// The Naik path and its force.

#include <quarkos/hisq/smearing.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace detail {

template <class Real>
struct LongLinks {
  static constexpr bool unchecked = true;
  Real weight;

  template <class X, class U, class Out>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const U& links,
                                              const Out& out) const {
    out.store(x, mu, weight * (links(x, mu) * links(hop(x, mu), mu) * links(hop(x, mu, 2), mu)));
  }
};

/// A link is the first, second or third of a long link. The second's O lies on the other parity.
template <class Real>
struct LongLinkForce {
  static constexpr bool unchecked = true;  // checks between its loads cost a GPU up to 22%
  Real weight;

  template <class X, class U, class Force>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const U& links, const U& outer,
                                              const Force& force) const {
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

/// Tiles that are deep in two directions, as a path goes along one.
inline Domain<true> links_for_lines(const Lattice& lattice) {
  return {lattice,
          {.box = lattice.geometry().local_box(), .tasks = 4, .tile_rows = 16, .tile_planes = 8}};
}

}  // namespace detail

template <class Real, class Space>
void Smearing<Real, Space>::run_long_links(const Links& out, const Links& links,
                                           const PathWeights& weights) {
  for_each_site(m_exec, {"quarkos::hisq::long_links", {4 * 2 * detail::product_flops}},
                detail::links_for_lines(m_lattice), read(links, quarkos::reach(2), from_border),
                write(out), detail::LongLinks<Real>{static_cast<Real>(weights.naik)});
}

template <class Real, class Space>
void Smearing<Real, Space>::run_long_link_force(const Links& force, const Links& links,
                                                const Links& outer, const PathWeights& weights) {
  for_each_site(
      m_exec, {"quarkos::hisq::long_link_force", {4 * 5 * detail::product_flops}},
      detail::links_for_lines(m_lattice), read(links, quarkos::reach(2), from_border),
      read(outer, {.below = detail::on_all_axes(2), .along_axis_only = true}, from_border),
      update(force), detail::LongLinkForce<Real>{static_cast<Real>(weights.naik)});
}

template void Smearing<unit::Real, unit::Space>::run_long_links(const Links&, const Links&,
                                                                const PathWeights&);
template void Smearing<unit::Real, unit::Space>::run_long_link_force(const Links&, const Links&,
                                                                     const Links&,
                                                                     const PathWeights&);

}  // namespace quarkos
