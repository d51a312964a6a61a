#pragma once

/// \file
/// How the ranks of MPI_COMM_WORLD come to one view.

#include <mpi.h>

#include <functional>
#include <string>

namespace quarkos::cli {

bool is_first_rank();

/// What `step` gives on the first rank, where alone it runs. If it throws, all ranks do.
std::string from_first_rank(const std::function<std::string()>& step);

/// A communicator that ranks meet on only when they have failed.
class Failures {
 public:
  Failures() { MPI_Comm_dup(MPI_COMM_WORLD, &m_comm); }
  Failures(const Failures&) = delete;
  Failures& operator=(const Failures&) = delete;
  ~Failures() { MPI_Comm_free(&m_comm); }

  /// The library's errors reach all ranks. Another, such as one rank's lack of memory, leaves the
  /// others waiting for this one, and so ends the job. The first rank prints the error.
  void report(const std::string& cause) const;

 private:
  MPI_Comm m_comm = MPI_COMM_NULL;
};

}  // namespace quarkos::cli
