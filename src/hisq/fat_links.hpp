#pragma once

#include <algorithm>
#include <cmath>

#include <quarkos/field/for_each.hpp>
#include <quarkos/hisq/smearing.hpp>

#include "hisq/path_sums.hpp"

namespace quarkos {
namespace detail {

template <class Links>
struct OuterStaples {
  using Bounds = BoundsFor<typename Links::real_type, 2, 4>;
  Paths<Links> paths;
  typename Links::raw_accessor_type out;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int /*task*/) const {
    out.store(x, paths.mu, paths.fat(x, OfLinks{}));
  }
};

template <class Links>
struct OneLinkPath {
  typename Links::raw_accessor_type out, links;
  typename Links::real_type weight;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int mu) const {
    out.store(x, mu, weight * links(x, mu));
  }
};

template <class Links>
auto allocate_path_scratch(const typename Links::execution_space& exec, const Lattice& lattice) {
  std::size_t size = 0;
  for (const bool for_force : {false, true}) {
    for (int mu = 0; mu < 4; ++mu) {
      size = std::max(size, SliceBatches<Links>(exec, lattice, {for_force}, mu).scratch_size());
    }
  }
  return allocate_zeroed<typename Links::stored_type>(exec, "quarkos::hisq::scratch", size);
}

}  // namespace detail

template <class Real, class Space>
Smearing<Real, Space>::Smearing(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                const SmearingOptions& options)
    : m_exec(exec),
      m_lattice(lattice),
      m_scratch(detail::collectively(
          lattice, [&] { return detail::allocate_path_scratch<Links>(exec, lattice); })),
      m_links(exec, lattice.border(reach), options.borders_are_filled),
      m_outer(exec, lattice.border(reach), options.borders_are_filled) {}

template <class Real, class Space>
void Smearing<Real, Space>::run_fat_links(const Links& out, const Links& links,
                                          const PathWeights& weights) {
  // The derivative of the links with respect to the Naik ε is such a smearing.
  if (weights.three_link == 0 && weights.five_link == 0 && weights.seven_link == 0 &&
      weights.lepage == 0) {
    const Work work{4 * 18, 8 * detail::record_bytes<Links>};
    detail::for_each(m_exec, links, {"quarkos::hisq::one_link", work},
                     {.box = m_lattice.geometry().local_box(), .tasks = 4},
                     detail::OneLinkPath<Links>{out.raw_accessor(), links.raw_accessor(),
                                                static_cast<Real>(weights.one_link)});
    return;
  }
  detail::for_each_path_batch<false>(
      m_exec, m_scratch, links, links, weights,
      [&](const detail::Paths<Links>& paths, const detail::Sweep& sweep) {
        const Work work{paths.fat_flops(), 8 * detail::record_bytes<Links>};
        detail::for_each(m_exec, links, {"quarkos::hisq::outer_staples", work}, sweep,
                         detail::OuterStaples<Links>{paths, out.raw_accessor()},
                         detail::tuning_for(links));
      });
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_FAT_LINKS(Real, Space)                                       \
  template Smearing<Real, Space>::Smearing(const ExecutionSpace<Space>&, const Lattice&, \
                                           const SmearingOptions&);                      \
  template void Smearing<Real, Space>::run_fat_links(const Links&, const Links&,         \
                                                     const PathWeights&);
