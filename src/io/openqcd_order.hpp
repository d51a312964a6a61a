#pragma once

/// \file
/// openQCD stores eight links for each odd site x: U_μ(x) and U_μ(x − μ) for μ = t, x, y, z, with
/// z the fastest axis. Of the sites 2k and 2k + 1 along z one is odd. So a field that has the first
/// four of those links on 2k and the others on 2k + 1 is stored site after site, like any payload.

#include <quarkos/kernel/for_each.hpp>

namespace quarkos::detail {

enum class LinkOrder { by_site, openqcd };

struct ReorderLinks {
  static constexpr bool single_sites = true;
  static constexpr bool one_version = true;
  LinkOrder wanted;

  template <class X, class To, class From>
  KOKKOS_FUNCTION void operator()(const X& x, int component, const To& to, const From& from) const {
    constexpr int z = 2;
    const auto half_of = [](const X& y) { return static_cast<int>(y.coordinate(z)) & 1; };
    const bool is_odd = x.parity() == Parity::odd;
    X source = x;
    int stored_as = 0;
    if (wanted == LinkOrder::openqcd) {
      const int half = half_of(x);
      const int of_eight = 4 * half + component;
      const X odd_site = is_odd ? x : hop(x, z, 1 - 2 * half);
      stored_as = (of_eight / 2 + 3) % 4;
      source = hop(odd_site, stored_as, -(of_eight % 2));
    } else {
      const X odd_site = is_odd ? x : hop(x, component);
      const int of_eight = 2 * ((component + 1) % 4) + (is_odd ? 0 : 1);
      stored_as = of_eight % 4;
      source = hop(odd_site, z, of_eight / 4 - half_of(odd_site));
    }
    to.store(x, component, from(source, stored_as));
  }
};

/// `from` is in the other order. Collective.
template <class Links>
void reorder_links(const typename Links::execution_space& exec, const Links& to, const Links& from,
                   LinkOrder wanted) {
  for_each_site(exec, Loop("quarkos::io::reorder_links").with_tuning(false),
                all_links(to.lattice()), write(to),
                read(from, HaloOptions::around({1, 1, 2, 1}, Corners::diagonal)),
                ReorderLinks{wanted});
}

}  // namespace quarkos::detail
