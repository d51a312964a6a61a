#pragma once

#include <mpi.h>

#include <cstdlib>
#include <exception>
#include <iostream>

#include <Kokkos_Core.hpp>

namespace example {

/// Calls `run` between the start and the end of MPI and Kokkos. It tells if its result was right.
int main(int& argc, char**& argv, const auto& run) {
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

}  // namespace example
