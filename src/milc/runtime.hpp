#pragma once

#include <mpi.h>

#include <optional>

#include "../program/start.hpp"
#include "failure.hpp"

namespace quarkos::milc {

/// Keeps MPI and Kokkos running: it starts those that the program has not, and ends only those.
class Runtime {
 public:
  /// Collective. MPI_COMM_NULL stands for a serial program.
  explicit Runtime(MPI_Comm comm) {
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
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() {
    m_kokkos.reset();
    MPI_Comm_free(&m_comm);
    if (m_started_mpi) MPI_Finalize();
  }

  MPI_Comm comm() const { return m_comm; }

 private:
  MPI_Comm m_comm = MPI_COMM_NULL;
  bool m_started_mpi = false;
  std::optional<program::RunningKokkos> m_kokkos;
};

}  // namespace quarkos::milc
