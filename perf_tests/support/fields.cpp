#include "support/fields.hpp"

#include <list>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/io/gauge_file.hpp>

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

LinkField<double> starting_links() {
  const DefaultSpace exec;
  LinkField<double> links(exec, plain_lattice());
  if (settings().start.empty()) {
    fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.3);
  } else {
    read_gauge(exec, links, settings().start);
    reunitarize(exec, links);
  }
  return links;
}

}  // namespace quarkos::perf
