// Starts MPI and Kokkos, runs one command, and turns an exception into one message.

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include <quarkos/base/error.hpp>
#include <quarkos/version.hpp>

#include "../program/start.hpp"
#include "../program/versions.hpp"
#include "commands.hpp"
#include "exec.hpp"
#include "ranks.hpp"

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

struct Outcome {
  std::string output;
  bool is_complete = true;
};

Outcome execute(const std::vector<std::string>& arguments) {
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
          return Outcome{command.text};
        } else {
          const auto kokkos = start_kokkos(for_kokkos);
          const Report report = run_and_profile(command, line.common);
          return Outcome{line.common.json ? as_json(report) : as_table(report),
                         std::ranges::count(report, "failed", &Report::value_type::first) == 0};
        }
      },
      line.command);
}

int status_of(const std::vector<std::string>& arguments) {
  const Failures failures;
  try {
    const auto [output, is_complete] = execute(arguments);
    if (!is_first_rank() || std::cout << output << std::flush)
      return is_complete ? EXIT_SUCCESS : EXIT_FAILURE;
    std::cerr << "quarkos: error: cannot write to the standard output\n";
  } catch (const std::exception& error) {
    failures.report(error.what());
  }
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace quarkos::cli

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = quarkos::cli::status_of({argv + 1, argv + argc});
  MPI_Finalize();
  return status;
}
