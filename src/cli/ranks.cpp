#include "ranks.hpp"

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include <quarkos/base/require.hpp>

#include "report.hpp"

namespace quarkos::cli {
namespace {

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

}  // namespace

bool is_first_rank() { return own_rank() == 0; }

std::string from_first_rank(const std::function<std::string()>& step) {
  std::string text;
  std::array<int, 2> failed_and_length{};
  auto& [failed, length] = failed_and_length;
  try {
    if (is_first_rank()) text = step();
  } catch (const std::exception& error) {
    text = error.what();
    failed = 1;
  }
  length = static_cast<int>(text.size());
  MPI_Bcast(failed_and_length.data(), 2, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
  require(failed == 0, text);
  return text;
}

void Failures::report(const std::string& cause) const {
  constexpr double patience_seconds = 10;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(m_comm, &request);
  int all_failed = 0;
  for (const double start = MPI_Wtime();
       all_failed == 0 && MPI_Wtime() - start < patience_seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&request, &all_failed, MPI_STATUS_IGNORE);
  }
  std::string message = "quarkos: error: " + printable(cause);
  // The library's advice names its own member.
  constexpr std::string_view advice = "raise max_iterations";
  if (const std::size_t at = message.find(advice); at != std::string::npos)
    message.replace(at, std::string::npos, "raise --max-iterations");
  if (all_failed == 0) {
    std::cerr << concatenate(message, " (on rank ", own_rank(), ")\n");
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  if (is_first_rank()) std::cerr << message + '\n';
  MPI_Barrier(m_comm);  // mpirun kills all ranks when the first one exits
}

}  // namespace quarkos::cli
