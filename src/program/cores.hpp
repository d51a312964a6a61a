#pragma once

/// \file
/// For the code that starts Kokkos on a user's behalf: the quarkos program and libquda.

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace quarkos::program {

/// Unless told otherwise, ranks on one node share its cores: each would take all that it can see.
inline void share_cores(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 1;
  MPI_Comm_size(node, &ranks);
  MPI_Comm_free(&node);
#ifdef KOKKOS_ENABLE_OPENMP
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks;
  omp_set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
#endif
}

}  // namespace quarkos::program
