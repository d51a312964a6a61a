#include "runtime.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include <Kokkos_Core.hpp>

#include "failure.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace quarkos::milc {
namespace {

/// Unless told otherwise, ranks on one node share its cores: each would take all that it can see.
void share_cores(MPI_Comm comm) {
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

/// Kokkos deals a node's GPUs out to its ranks in turn. Its advice on thread binding, which every
/// rank would print, is turned off.
void start_kokkos() {
  char program[] = "milc";
  char quiet[] = "--kokkos-disable-warnings";
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments);
}

}  // namespace

Runtime::Runtime(MPI_Comm comm) : m_comm(comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  require(ended == 0, "MPI has ended already");
  if (started == 0) {
    require(comm == MPI_COMM_NULL, "there is a communicator, but MPI has not been started");
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    m_started_mpi = true;
  }
  share_cores(m_comm);
  if (!Kokkos::is_initialized()) {
    start_kokkos();
    m_started_kokkos = true;
  }
}

Runtime::~Runtime() {
  if (m_started_kokkos) Kokkos::finalize();
  if (m_started_mpi) MPI_Finalize();
}

}  // namespace quarkos::milc
