#include "machine.h"

int rank = 0;
int ranks = 1;

#ifdef WITH_MPI
#include <mpi.h>

static MPI_Comm comm;

void* start_machine(void) {
  MPI_Init(NULL, NULL);
  /* In reverse order, so that a library that ran on MPI_COMM_WORLD would misplace the sites. */
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  return &comm;
}

void end_machine(void) {
  MPI_Comm_free(&comm);
  MPI_Finalize();
}

void sum_over_ranks(double* values, size_t count) {
  MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, comm);
}

#else

void* start_machine(void) { return NULL; }
void end_machine(void) {}

void sum_over_ranks(double* values, size_t count) { /* NOLINT(readability-non-const-parameter) */
  (void)values;
  (void)count;
}

#endif
