// Google Benchmark under MPI: all ranks run, and rank 0 reports.

#include <benchmark/benchmark.h>
#include <mpi.h>

#include <algorithm>
#include <iostream>
#include <string_view>
#include <vector>

#include "program/start.hpp"
#include "support/description.hpp"
#include "support/settings.hpp"

namespace quarkos::perf {
namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void run(std::vector<char*> arguments, int rank) {
  if (std::ranges::count(arguments, std::string_view("--help")) > 0) {
    if (rank != 0) return;
    std::cout << settings_help() << std::flush;
    benchmark::PrintDefaultHelp();
    return;
  }
  if (rank != 0) {
    std::erase_if(arguments,
                  [](std::string_view word) { return word.starts_with("--benchmark_out"); });
  }
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  parse_settings(count, arguments.data());

  for (const auto& [key, value] : describe_run()) benchmark::AddCustomContext(key, value);
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(rank == 0 ? nullptr : &silent);
}

}  // namespace
}  // namespace quarkos::perf

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int status = 0;
  try {
    char** const for_kokkos = std::stable_partition(
        argv, argv + argc, [](std::string_view word) { return !word.starts_with("--kokkos-"); });
    const quarkos::program::RunningKokkos kokkos(MPI_COMM_WORLD, {for_kokkos, argv + argc});
    quarkos::perf::run({argv, for_kokkos}, rank);
  } catch (const std::exception& error) {
    if (rank == 0) std::cerr << "error: " << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
