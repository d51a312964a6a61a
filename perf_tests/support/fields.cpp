#include "support/fields.hpp"

#include <list>

#include <quarkos/gauge/unitary.hpp>

namespace quarkos::perf {

const LinkField<double>& shared_links(const Lattice& lattice) {
  static std::list<LinkField<double>> drawn;
  for (const LinkField<double>& links : drawn) {
    if (links.lattice() == lattice) return links;
  }
  if (drawn.empty()) Kokkos::push_finalize_hook([] { drawn.clear(); });
  fill_random_links(DefaultSpace{}, drawn.emplace_back(DefaultSpace{}, lattice), 1, 0.4);
  return drawn.back();
}

}  // namespace quarkos::perf
