#pragma once

/// \file
/// Sources for quark propagators. Each fills the components of a field from `first` on. Origins
/// wrap around the lattice.

#include <quarkos/field/field.hpp>
#include <quarkos/kernel/random_numbers.hpp>

namespace quarkos {

/// Three components: the unit matrix at the origin.
void fill_point_source(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& source,
                       const Coords& origin, int first = 0);

/// Three components: the unit matrix on the origin's time slice, where x, y and z are an even way
/// from it. It needs links in Coulomb gauge.
void fill_corner_wall(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& source,
                      const Coords& origin, int first = 0);

/// (−1) to the sum of the coordinates from an origin, on the axes whose entries are not 0.
struct SiteSign {
  Coords origin = {};
  Coords axes = {};

  template <class X>
  KOKKOS_FUNCTION auto operator()(const X& x) const {
    typename X::Number sum(0);
    for (int axis = 0; axis < 4; ++axis) {
      if (axes[axis] != 0) sum = sum + x.coordinate(axis) - origin[axis] % 2;
    }
    return 1 - 2 * (sum - 2 * floor(sum / 2));
  }
};

/// One component: a random phase for each colour and site, times `sign`, on the time slice of its
/// origin.
void fill_random_wall(const Kokkos::DefaultExecutionSpace& exec, const VectorField<double>& source,
                      const SiteSign& sign, Seed seed, int first = 0);

/// One component: a random phase for each colour on all sites.
void fill_random_phases(const Kokkos::DefaultExecutionSpace& exec,
                        const VectorField<double>& source, Seed seed, int first = 0);

}  // namespace quarkos
