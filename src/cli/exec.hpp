#pragma once

/// \file
/// Where the commands run: on this execution space, and on MPI_COMM_WORLD.

#include <mpi.h>

#include <Kokkos_Core.hpp>

namespace quarkos::cli {

using Exec = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_host = std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;

/// From a common start until the slowest rank's kernels are done.
template <class Work>
double seconds_of(const Exec& exec, const Work& work) {
  exec.fence();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  exec.fence();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

}  // namespace quarkos::cli
