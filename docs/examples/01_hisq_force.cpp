// Smears a random gauge field and adds the HISQ fermion force to a momentum.

#include <mpi.h>

#include <cstdlib>
#include <exception>
#include <iostream>

#include <quarkos/quarkos.hpp>

namespace {

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const quarkos::Lattice lattice({8, 8, 8, 12}, MPI_COMM_WORLD);  // chooses the rank grid

  const quarkos::LinkField<double> links(exec, lattice);
  quarkos::fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);

  // In a simulation, a multi-shift solver gives one such vector for each residue.
  const quarkos::VectorField<double> vector(exec, lattice);
  quarkos::fill_gaussian(exec, vector, /*seed=*/2);
  const quarkos::Hisq<double>::Terms terms{{.vector = vector, .residue = 0.7}};

  const quarkos::MomentumField<double> momentum(exec, lattice);  // starts as zero
  quarkos::Hisq<double> hisq(exec, lattice);                     // keeps the smeared links
  hisq.smear(links);
  const auto report = hisq.add_force(momentum, terms, /*step=*/0.1);

  const double kinetic_energy = quarkos::norm2(exec, momentum) / 2;
  if (lattice.rank() == 0) {
    std::cout << "kinetic energy " << kinetic_energy << ", filtered links " << report.filtered_links
              << '\n';
  }

  // Two half steps back undo the step, up to rounding.
  hisq.add_force(momentum, terms, -0.05);
  hisq.add_force(momentum, terms, -0.05);
  return kinetic_energy > 0 && quarkos::norm2(exec, momentum) < 1e-28 * kinetic_energy;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = false;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    right = run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
