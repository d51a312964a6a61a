// Computes a HISQ force on links that have been through a file, which takes every dependency of the
// library.

#include <mpi.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include <quarkos/quarkos.hpp>

static_assert(QUARKOS_VERSION >= 100);

namespace {

double squared_force() {
  const Kokkos::DefaultExecutionSpace exec;
  const quarkos::Lattice lattice({4, 4, 4, 4}, MPI_COMM_WORLD);

  const quarkos::LinkField<double> links(exec, lattice);
  quarkos::fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);
  quarkos::write_gauge(exec, links, "links.ildg", quarkos::FileFormat::ildg);
  const quarkos::VectorField<double> vector(exec, lattice);
  quarkos::fill_gaussian(exec, vector, /*seed=*/2);

  const quarkos::MomentumField<double> momentum(exec, lattice);
  quarkos::Hisq<double> hisq(exec, lattice);
  hisq.smear(quarkos::read_gauge<double>(exec, lattice, "links.ildg"));
  hisq.add_force(momentum, {{.vector = vector, .residue = 1}}, /*step=*/1);
  return quarkos::norm2(exec, momentum);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const double force = squared_force();
  std::cout << "Quarkos " QUARKOS_VERSION_STRING ": squared force " << force << '\n';
  Kokkos::finalize();
  MPI_Finalize();
  return std::isnormal(force) ? EXIT_SUCCESS : EXIT_FAILURE;
}
