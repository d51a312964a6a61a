#include "runtime.hpp"

#include "failure.hpp"

namespace quarkos::milc {

Runtime::Runtime(MPI_Comm comm) {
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
  require(MPI_Comm_dup(comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm, &m_comm) == MPI_SUCCESS,
          "MPI cannot duplicate the communicator");
  MPI_Comm_set_errhandler(m_comm, MPI_ERRORS_ARE_FATAL);
  if (!Kokkos::is_initialized()) m_kokkos.emplace(m_comm);
}

Runtime::~Runtime() {
  m_kokkos.reset();
  MPI_Comm_free(&m_comm);
  if (m_started_mpi) MPI_Finalize();
}

}  // namespace quarkos::milc
