// The stencil of 03_own_stencil.cpp as a plain Kokkos kernel, with the halo in your own hands. It
// works on its interior sites while the projected faces travel.

#include <cmath>
#include <cstdio>

#include <quarkos/quarkos.hpp>

#include "main.hpp"

using Exec = Kokkos::DefaultExecutionSpace;
using Spinors = quarkos::SpinorField<double>;

/// `Sites` numbers the interior or the boundary, and `In` reads the neighbours that they have.
template <class Sites, class In>
struct FreeHop {
  Sites sites;
  In in;
  Spinors::accessor_type out;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    const quarkos::Coords x = sites.site(quarkos::Parity::even, n);
    const quarkos::SpinProjection projection;
    quarkos::Spinor<double> sum{};
    for (int mu = 0; mu < 4; ++mu) {
      for (int steps = 1; steps >= -1; steps -= 2) {
        const quarkos::HalfSpinor<double> half = in.neighbor(x, mu, steps);
        add_reconstructed(sum, half, mu, projection.sign(steps));
      }
    }
    out.store(x, 0, sum);
  }
};

template <class Sites, class In>
void hop_on(const Exec& exec, const Sites& sites, const In& in, const Spinors& out) {
  Kokkos::parallel_for("free_hop",
                       Kokkos::RangePolicy<Exec>(exec, 0, sites.count(quarkos::Parity::even)),
                       FreeHop<Sites, In>{sites, in, out.accessor()});
}

bool run() {
  const Exec exec;
  const quarkos::Lattice lattice({6, 8, 8, 10}, MPI_COMM_WORLD,
                                 {.forced_halos = {quarkos::Axis::x}});
  const Spinors in(exec, lattice, {.parity = quarkos::Parity::odd});
  const Spinors out(exec, lattice, {.parity = quarkos::Parity::even});
  fill_gaussian(exec, in, 1);

  const quarkos::Geometry& geometry = lattice.geometry();
  const quarkos::Coords depth = lattice.border(1);
  quarkos::Halo<Spinors, quarkos::SpinProjection> halo(
      exec, in, {.below = depth, .above = depth, .parity = in.parity()});
  halo.overlap(in,
               [&] { hop_on(exec, geometry.interior(depth), halo.interior_accessor(in), out); });
  hop_on(exec, geometry.boundary(depth), halo.accessor(in), out);

  const quarkos::LinkField<double> unit_links(exec, lattice);
  fill_random_links(exec, unit_links, 0, /*roughness=*/0);
  const Spinors expected(exec, lattice, out.options());
  quarkos::WilsonDirac<double>(exec, unit_links, quarkos::Wilson{0.1}).hop(expected, in);

  // Equal fields have equal norms, and an overlap as large.
  const double square = norm2(exec, expected);
  const double overlap = inner_product(exec, out, expected).real() / square;
  const double ratio = norm2(exec, out) / square;
  if (lattice.rank() == 0) {
    const quarkos::Route route = halo.route(quarkos::Axis::x, quarkos::Side::upper);
    std::printf("overlap %.15f, ratio of norms %.15f\n", overlap, ratio);
    std::printf("the x faces went %s, as %s\n", to_string(route.transport), route.reason.c_str());
  }
  return std::abs(overlap - 1) < 1e-14 && std::abs(ratio - 1) < 1e-14;
}

int main(int argc, char** argv) { return example::main(argc, argv, run); }
