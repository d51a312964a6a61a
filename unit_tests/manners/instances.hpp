#pragma once

#include <quarkos/quarkos.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

/// Before Kokkos 4, a host space has one instance, and tools cannot tell its fences apart.
#define QUARKOS_SKIP_WITHOUT_INSTANCES() \
  if (KOKKOS_VERSION < 40000) GTEST_SKIP() << "an instance of its own needs Kokkos 4"

/// On a GPU, a stream of its own. Before Kokkos 4 it is the default instance.
inline DefaultSpace own_instance() {
#if KOKKOS_VERSION >= 40000
  return Kokkos::Experimental::partition_space(DefaultSpace(), std::vector<int>{1})[0];
#else
  return {};
#endif
}

/// Links and a vector on an instance, with halos along z and t on any ranks.
struct Inputs {
  Inputs(const DefaultSpace& instance, const Coords& extents, MPI_Comm comm, bool tuning)
      : exec(instance),
        lattice(extents, comm,
                {.forced_halos = {Axis::z, Axis::t},
                 .context = std::make_shared<Context>(ContextOptions{.tuning = tuning})}),
        links(exec, lattice),
        source(exec, lattice) {
    fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);
    fill_gaussian(exec, source, /*seed=*/2);
  }

  DefaultSpace exec;
  Lattice lattice;
  LinkField<double> links;
  VectorField<double> source;
};

}  // namespace quarkos::test
