#pragma once

#include <mpi.h>

#include <optional>

#include "../program/start.hpp"

namespace quarkos::milc {

/// Keeps MPI and Kokkos running: it starts those that the program has not, and ends only those.
class Runtime {
 public:
  /// Collective. MPI_COMM_NULL stands for a serial program.
  explicit Runtime(MPI_Comm comm);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  MPI_Comm comm() const { return m_comm; }

 private:
  MPI_Comm m_comm = MPI_COMM_NULL;
  bool m_started_mpi = false;
  std::optional<program::RunningKokkos> m_kokkos;
};

}  // namespace quarkos::milc
