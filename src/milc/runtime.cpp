#include "runtime.hpp"

#include <Kokkos_Core.hpp>

#include "../program/cores.hpp"
#include "failure.hpp"

namespace quarkos::milc {
namespace {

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
  program::share_cores(m_comm);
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
