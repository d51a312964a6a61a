// Starts MPI and Kokkos, runs one command, and turns an exception into one message.

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <quarkos/base/error.hpp>
#include <quarkos/version.hpp>

#include "../program/start.hpp"
#include "../program/versions.hpp"
#include "commands.hpp"
#include "exec.hpp"

namespace quarkos::cli {
namespace {

program::RunningKokkos start_kokkos(const std::vector<std::string>& options) {
  try {
    return program::RunningKokkos(MPI_COMM_WORLD, options);
  } catch (const std::logic_error&) {
    throw Error("Kokkos cannot read the value of a --kokkos-... option");
  }
}

template <class Command>
Report run_and_profile(const Command& command, CommonOptions common) {
  common.context = std::make_shared<Context>(common.kernels);
  Report report = run(command, common);
  if (common.kernels.profile) {
    report.emplace_back("seconds_tuning", common.context->tuning_seconds());
    report.emplace_back("profile", common.context->profile());
  }
  return report;
}

/// It does not start Kokkos, so that a GPU build can print it on a node without a GPU.
std::string version() {
  std::ostringstream text;
  text << "quarkos " QUARKOS_VERSION_STRING "\nKokkos " << program::kokkos_version()
       << ", back end " << Kokkos::DefaultExecutionSpace::name() << ", host back end "
       << Kokkos::DefaultHostExecutionSpace::name() << " with SIMD packs of " << QUARKOS_SIMD_BYTES
       << " bytes\nMPI " << MPI_VERSION << '.' << MPI_SUBVERSION << ", " << program::mpi_library();
  return text.str();
}

/// What to print on success.
std::string execute(const std::vector<std::string>& arguments) {
  std::vector<std::string> for_kokkos;
  std::vector<std::string> own;
  for (const std::string& argument : arguments) {
    const bool is_for_kokkos = argument.starts_with("--kokkos-");
    if (is_for_kokkos && argument.find('=') == std::string::npos) {
      throw Error("write Kokkos' options with their value, as in " + argument + "=VALUE");
    }
    (is_for_kokkos ? for_kokkos : own).push_back(argument);
  }
  const CommandLine line = parse_command_line(own, version());
  return std::visit(
      [&]<class Command>(const Command& command) {
        if constexpr (std::is_same_v<Command, Help>) {
          return command.text;
        } else {
          const auto kokkos = start_kokkos(for_kokkos);
          const Report report = run_and_profile(command, line.common);
          return line.common.json ? as_json(report) : as_table(report);
        }
      },
      line.command);
}

/// The library's errors reach all ranks. Another, such as one rank's lack of memory, leaves the
/// others waiting for this one, which shows as a barrier that they never enter.
bool all_ranks_failed(MPI_Comm failures) {
  constexpr double patience_seconds = 10;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &request);
  int done = 0;
  for (const double start = MPI_Wtime(); done == 0 && MPI_Wtime() - start < patience_seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
  return done != 0;
}

}  // namespace
}  // namespace quarkos::cli

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm failures = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &failures);

  int status = EXIT_SUCCESS;
  try {
    const std::string output = quarkos::cli::execute({argv + 1, argv + argc});
    if (rank == 0 && !(std::cout << output << std::flush)) {
      std::cerr << "quarkos: error: cannot write to the standard output\n";
      status = EXIT_FAILURE;
    }
  } catch (const std::exception& error) {
    const std::string message = "quarkos: error: " + quarkos::cli::printable(error.what());
    if (!quarkos::cli::all_ranks_failed(failures)) {
      std::cerr << message + " (on rank " + std::to_string(rank) + ")\n";
      MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    if (rank == 0) std::cerr << message + '\n';
    MPI_Barrier(failures);  // mpirun kills all ranks when the first one exits
    status = EXIT_FAILURE;
  }
  MPI_Comm_free(&failures);
  MPI_Finalize();
  return status;
}
