// APE smearing, written as a Kokkos kernel of the user's own over ghosted links.

#include <mpi.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <utility>

#include <quarkos/quarkos.hpp>

namespace example {

using Links = quarkos::LinkField<double>;
using Matrix = quarkos::ColorMatrix<double>;

/// The unitary factor of v, with the phase of its determinant taken off. The iteration converges
/// for singular values between 0 and √3, and a mean of unitary matrices has none above 1.
KOKKOS_INLINE_FUNCTION Matrix project_to_su3(Matrix v) {
  for (int iteration = 0; iteration < 20; ++iteration) v = 1.5 * v - 0.5 * (v * (adjoint(v) * v));
  const auto det = determinant(v);
  const double angle = -std::atan2(det.im, det.re) / 3;
  return quarkos::Complex<double>{std::cos(angle), std::sin(angle)} * v;
}

/// U′ = P[(1 − α) U + α/6 Σ staples]
struct ApeStep {
  Links::accessor_type smeared;
  quarkos::Halo<Links>::accessor_type links;
  quarkos::Box sites;
  double alpha;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const quarkos::Coords x = sites.site(site);
    for (int mu = 0; mu < 4; ++mu) {
      const Matrix mean = (1 - alpha) * links(x, mu) + alpha / 6 * staple_sum(links, x, mu);
      smeared.store(x, mu, project_to_su3(mean));
    }
  }
};

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const quarkos::Lattice lattice({4, 6, 8, 12}, MPI_COMM_WORLD);
  const quarkos::Box sites = lattice.geometry().local_box();
  Links links(exec, lattice);
  Links smeared(exec, lattice);
  quarkos::fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);

  // A staple reaches one site across each split axis, and diagonally across each pair of them.
  quarkos::Halo halo(exec, links,
                     quarkos::HaloOptions::around(lattice.border(1), quarkos::Corners::diagonal));

  bool smoother = true;
  double plaquette = quarkos::measure_gauge(exec, links).plaquette();
  for (int step = 1; step <= 4; ++step) {
    halo.start(links);
    halo.finish();
    Kokkos::parallel_for(
        "ape_step", Kokkos::RangePolicy<Kokkos::DefaultExecutionSpace>(exec, 0, sites.volume()),
        ApeStep{smeared.accessor(), halo.accessor(links), sites, /*alpha=*/0.5});
    std::swap(links, smeared);

    const double before = std::exchange(plaquette, quarkos::measure_gauge(exec, links).plaquette());
    if (lattice.rank() == 0) std::cout << "step " << step << ": plaquette " << plaquette << '\n';
    smoother = smoother && before < plaquette && plaquette < 1;
  }

  // Each SU(3) link has tr U†U = 3.
  const double mean_square = quarkos::norm2(exec, links) / (4.0 * lattice.volume());
  return smoother && std::abs(mean_square - 3) < 1e-13;
}

}  // namespace example

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = false;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    right = example::run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
