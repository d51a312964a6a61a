#include "failure.hpp"

#include <mpi.h>

#include <cstdio>
#include <cstdlib>

namespace quarkos::milc {

void end_job(const char* function, const char* cause) noexcept {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  int rank = 0;
  int ranks = 1;
  if (started != 0 && ended == 0) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  std::fflush(nullptr);  // MILC's last lines show how far the run came
  std::fprintf(stderr, "quarkos: error on rank %d in %s: %s\n", rank, function, cause);
  std::fflush(stderr);
  if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace quarkos::milc
