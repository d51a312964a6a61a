#pragma once

/// \file
/// openQCD stores eight links for each odd site x: U_μ(x) and U_μ(x − μ) for μ = t, x, y, z, with
/// z the fastest axis. Of the sites 2k and 2k + 1 along z one is odd. So a field that has the first
/// four of those links on 2k and the others on 2k + 1 is stored site after site, like any payload.

#include <quarkos/halo/halo.hpp>
#include <quarkos/lattice/sweep.hpp>

namespace quarkos::detail {

enum class LinkOrder { by_site, openqcd };

template <class To, class From>
struct ReorderLinks {
  To to;
  From from;
  Geometry geometry;
  LinkOrder wanted;

  KOKKOS_FUNCTION void operator()(const Coords& x, int component) const {
    constexpr int z = 2;
    const bool is_odd = geometry.parity(x) == Parity::odd;
    Coords source;
    int stored_as = 0;
    if (wanted == LinkOrder::openqcd) {
      const int half = (x[z] + geometry.origin[z]) & 1;
      const int of_eight = 4 * half + component;
      const Coords odd_site = is_odd ? x : hop(x, z, 1 - 2 * half);
      stored_as = (of_eight / 2 + 3) % 4;
      source = hop(odd_site, stored_as, -(of_eight % 2));
    } else {
      const Coords odd_site = is_odd ? x : hop(x, component);
      const int of_eight = 2 * ((component + 1) % 4) + (is_odd ? 0 : 1);
      stored_as = of_eight % 4;
      source = hop(odd_site, z, of_eight / 4 - ((odd_site[z] + geometry.origin[z]) & 1));
    }
    to.store(x, component, from(source, stored_as));
  }
};

/// `from` is in the other order. Collective.
template <class Links>
void reorder_links(const typename Links::execution_space& exec, const Links& to, const Links& from,
                   LinkOrder wanted) {
  const Lattice& lattice = to.lattice();
  Coords reach = lattice.border(1);
  reach[2] *= 2;
  Halo<Links> halo(exec, from, HaloOptions::around(reach, Corners::diagonal));
  halo.start(from);
  halo.finish();
  for_each_site(
      exec, lattice, {"quarkos::io::reorder_links", {0, 8 * record_bytes<Links>}},
      {lattice.geometry().local_box(), Parity::both, 4},
      ReorderLinks<typename Links::raw_accessor_type, typename Halo<Links>::raw_accessor_type>{
          to.raw_accessor(), halo.raw_accessor(from), lattice.geometry(), wanted});
  fence(exec, "quarkos::io::reorder_links");  // the kernel uses the halo's buffers
}

}  // namespace quarkos::detail
