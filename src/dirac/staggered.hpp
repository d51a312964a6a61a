#pragma once

#include <quarkos/dirac/staggered.hpp>

#include "field/in_place.hpp"

namespace quarkos {
namespace detail {

/// The same sum, in the same order, whether `In` reads ghosts or not.
template <class Links, class Vector, class In>
struct StaggeredHops {
  using Bounds = Kokkos::LaunchBounds<128, 4>;

  typename Vector::accessor_type out;
  In in;
  typename Links::accessor_type fat_links, long_links;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int /*task*/) const {
    decltype(out(x)) forward{};
    decltype(out(x)) backward{};
    const auto add_hops = [&](const auto& links, int mu, int steps) {
      add_product(forward, operand(links, x, mu), in(hop(x, mu, steps)));
      const Site behind = hop(x, mu, -steps);
      add_product(backward, operand(links, behind, mu, Known<true>{}), in(behind));
    };
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      add_hops(fat_links, mu, 1);
      add_hops(long_links, mu, 3);
    }
    out.store(x, 0, forward - backward);
  }
};

/// Runs a kernel on the sites outside a box.
template <class Kernel>
struct Outside {
  Kernel kernel;
  Box box;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Site x, int task) const {
    if (keep_outside(x, box)) kernel(x, task);
  }
};

template <class Real, class Space>
auto staggered_vector_halo(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                           Parity parity) {
  const auto like = make_collectively<VectorField<Real, Space>>(exec, lattice, {.parity = parity});
  const Coords depth = lattice.border(3);
  return Halo(exec, like, HaloOptions{.below = depth, .above = depth, .parity = parity});
}

}  // namespace detail

template <class Real, class Space>
StaggeredDslash<Real, Space>::StaggeredDslash(const ExecutionSpace<Space>& exec,
                                              const Lattice& lattice)
    : m_exec(exec),
      m_fat(detail::make_collectively<Links>(exec, lattice, {.border = lattice.border(1)})),
      m_long(detail::make_collectively<Links>(exec, lattice, {.border = lattice.border(3)})),
      m_fat_halo(exec, m_fat, {.below = m_fat.border(), .along_axis_only = true}),
      m_long_halo(exec, m_long, {.below = m_long.border(), .along_axis_only = true}),
      m_vector_halos{detail::staggered_vector_halo<Real, Space>(exec, lattice, Parity::even),
                     detail::staggered_vector_halo<Real, Space>(exec, lattice, Parity::odd)} {}

template <class Real, class Space>
void StaggeredDslash<Real, Space>::apply(const Vector& out, const Vector& in, Parity parity) {
  const char* call = "StaggeredDslash::apply";
  const Lattice& lattice = m_fat.lattice();
  detail::require_sites(call, lattice, out, parity);
  detail::require_sites(call, lattice, in, opposite(parity));
  detail::require(out.components() == 1 && in.components() == 1, call, ": the fields have ",
                  out.components(), " and ", in.components(), " components, but must have one");
  if (parity == Parity::both) detail::require_distinct(call, out, in);

  const Box sites = lattice.geometry().local_box();
  const Box interior = sites.grown(Coords{} - lattice.border(3));
  const Work work{16 * detail::product_flops / 3,
                  16 * detail::record_bytes<Links> + 2 * detail::record_bytes<Vector>};
  const auto hops_from = [&](const auto& source) {
    return detail::StaggeredHops<Links, Vector, std::decay_t<decltype(source)>>{
        out.accessor(), source, m_fat.accessor(), m_long.accessor()};
  };

  for (const Parity half : {Parity::even, Parity::odd}) {
    if (!covers(parity, half)) continue;
    Halo<Vector>& halo = m_vector_halos[static_cast<int>(opposite(half))];
    halo.start(in);
    detail::for_each(m_exec, out, {"quarkos::staggered::interior", work}, {interior, half},
                     hops_from(detail::stencil_accessor(in)));
    halo.finish();
    const double rest =
        1 - static_cast<double>(interior.volume()) / static_cast<double>(sites.volume());
    if (rest == 0) continue;
    const auto ghosted = halo.accessor(in);
    detail::for_each(
        m_exec, out, {"quarkos::staggered::boundary", {rest * work.flops, rest * work.bytes}},
        {sites, half}, detail::Outside<decltype(hops_from(ghosted))>{hops_from(ghosted), interior});
  }
}

}  // namespace quarkos

#define QUARKOS_INSTANTIATE_STAGGERED(Real, Space) template class StaggeredDslash<Real, Space>;
