// The Goldstone pion's correlator from a gauge file, with HISQ quarks and a point source.
//
//     example_06_pion_correlator FILE
//
// Without a file it writes a random gauge transform of unit links, and checks the correlator on
// that against the free field's.

#include <mpi.h>

#include <cmath>
#include <complex>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <numbers>
#include <string>
#include <vector>

#include <quarkos/quarkos.hpp>

namespace example {

using namespace quarkos;
using Exec = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Exec>;

constexpr double mass = 0.1;

/// One component for each colour at the origin.
VectorField<double> point_sources(const Exec& exec, const Lattice& lattice) {
  VectorField<double> sources(exec, lattice, {.components = 3});
  const auto to = sources.accessor();
  const bool holds_origin = lattice.geometry().origin == Coords{};
  Kokkos::parallel_for(
      "point_sources", Range(exec, 0, holds_origin ? 3 : 0), KOKKOS_LAMBDA(int color) {
        ColorVector<double> unit{};
        unit[color].re = 1;
        to.store(Coords{}, color, unit);
      });
  return sources;
}

/// Σ |G(x)|² on each time slice.
std::vector<double> squares_by_time(const Exec& exec, const VectorField<double>& propagator) {
  const Geometry geometry = propagator.lattice().geometry();
  const auto from = propagator.accessor();
  std::vector<double> sums(geometry.extents[3]);
  for (int t = 0; t < geometry.local_extents[3]; ++t) {
    Box slice = geometry.local_box();
    slice.lower[3] = t;
    slice.upper[3] = t + 1;
    Kokkos::parallel_reduce(
        "squares_by_time", Range(exec, 0, slice.volume()),
        KOKKOS_LAMBDA(int site, double& sum) {
          for (int color = 0; color < 3; ++color) sum += norm2(from(slice.site(site), color));
        },
        sums[geometry.origin[3] + t]);
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), geometry.extents[3], MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  return sums;
}

std::vector<double> pion_correlator(const Exec& exec, const std::filesystem::path& path) {
  const GaugeFileInfo file = inspect_gauge(MPI_COMM_WORLD, path);
  const Lattice lattice(file.extents, MPI_COMM_WORLD);
  const auto links = read_gauge<double>(exec, lattice, path);
  reunitarize(exec, links);  // most files hold single precision

  Hisq<double> hisq(exec, lattice);
  hisq.smear(links);
  const VectorField<double> b = point_sources(exec, lattice);
  const VectorField<double> x(exec, lattice, b.options());

  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Compressed<Half, 13>> sloppy(exec, hisq.fat_links(), hisq.long_links());

  StaggeredSolver solver(dslash, sloppy);  // or solver(dslash), for one precision
  const SolverReport result = solver.solve(x, b, mass, {.tolerance = 1e-10});

  std::vector<double> correlator = squares_by_time(exec, x);
  if (lattice.rank() == 0) {
    std::cout << "# t, C(t) at mass " << mass << ", after " << result.iterations << " iterations\n";
    for (int t = 0; t < file.extents[3]; ++t) std::cout << t << ' ' << correlator[t] << '\n';
  }
  return correlator;
}

// The rest is the check.

/// U_μ(x) = g(x) g(x+μ)†
void write_pure_gauge(const Exec& exec, const Lattice& lattice, const std::filesystem::path& path) {
  const LinkField<double> random(exec, lattice, {.border = lattice.border(1)});
  fill_random_links(exec, random, /*seed=*/1, /*roughness=*/5);
  fill_border(exec, random);
  const LinkField<double> links(exec, lattice);
  const Box box = lattice.geometry().local_box();
  const auto g = random.accessor();
  const auto to = links.accessor();
  Kokkos::parallel_for(
      "pure_gauge", Range(exec, 0, box.volume()), KOKKOS_LAMBDA(int site) {
        const Coords x = box.site(site);
        for (int mu = 0; mu < 4; ++mu) to.store(x, mu, g(x, 0) * adjoint(g(hop(x, mu), 0)));
      });
  write_gauge(exec, links, path, FileFormat::ildg);
}

/// A sum over momenta, in which a hop along an axis is 2i (9/8 sin p − 1/24 sin 3p).
double free_correlator(const Coords& extents, int t) {
  const auto momentum = [&](int axis, double n) {
    return 2 * std::numbers::pi * n / extents[axis];
  };
  const auto hop = [](double p) { return 9 * std::sin(p) / 4 - std::sin(3 * p) / 12; };
  const Box modes{{}, {extents[0], extents[1], extents[2], 1}};
  double sum = 0;
  for (int mode = 0; mode < modes.volume(); ++mode) {
    double energy = 2 * mass;
    for (int i = 0; i < 3; ++i) energy = std::hypot(energy, hop(momentum(i, modes.site(mode)[i])));
    std::complex<double> propagator = 0;
    for (int n = 0; n < extents[3]; ++n) {
      const double p = momentum(3, n + 0.5);  // antiperiodic
      propagator += std::polar(1.0 / extents[3], p * t) / std::complex(energy, hop(p));
    }
    sum += std::norm(propagator);
  }
  return 3 * sum / static_cast<double>(modes.volume());
}

bool matches_free_field(const Exec& exec) {
  const Lattice lattice({4, 6, 4, 12}, MPI_COMM_WORLD);
  const std::string path = "pure_gauge.np" + std::to_string(lattice.ranks());
  write_pure_gauge(exec, lattice, path);
  const std::vector<double> correlator = pion_correlator(exec, path);
  bool right = true;
  for (int t = 0; t < lattice.extents()[3]; ++t) {
    right = right && std::abs(correlator[t] - free_correlator(lattice.extents(), t)) < 1e-10;
  }
  return right;
}

}  // namespace example

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = true;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    if (argc > 1) {
      example::pion_correlator({}, argv[1]);
    } else {
      right = example::matches_free_field({});
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    right = false;
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
