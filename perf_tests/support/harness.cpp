#include "support/harness.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace quarkos::perf {
namespace {

double seconds_on_slowest_rank(const std::function<void()>& step, int calls) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int call = 0; call < calls; ++call) step();
  Kokkos::fence();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/// All ranks see the same times, so they stop together.
std::vector<double> sorted_timings(const std::function<void()>& step, int calls) {
  std::vector<double> timings;
  for (double spent = 0;
       std::ssize(timings) < settings().repetitions || spent < settings().min_time;) {
    const double seconds = seconds_on_slowest_rank(step, calls);
    timings.push_back(seconds / calls);
    spent += seconds;
  }
  std::ranges::sort(timings);
  return timings;
}

/// This rank's kernels, for one of `calls` steps.
std::string profile_table(const Context& context, double calls) {
  std::ostringstream table;
  table << std::fixed << std::setprecision(3);
  for (const KernelProfile& kernel : context.profile()) {
    table << "\n    " << std::left << std::setw(40) << kernel.name << std::right << std::setw(10)
          << static_cast<double>(kernel.calls) / calls << " calls" << std::setw(12)
          << 1e3 * kernel.seconds / calls << " ms" << std::setw(12)
          << kernel.flops_per_second() / 1e9 << " Gflop/s" << std::setw(12)
          << kernel.bytes_per_second() / 1e9 << " GB/s";
  }
  return table.str();
}

}  // namespace

void measure(benchmark::State& state, const std::function<void()>& step, int calls_between_fences) {
  Context& context = *shared_context();
  step();
  Kokkos::fence();
  context.reset_profile();

  const Work before = context.work();
  const std::vector<double> timings = sorted_timings(step, calls_between_fences);
  const Work after = context.work();

  const std::size_t last = timings.size() - 1;
  const double median = (timings[last / 2] + timings[last - last / 2]) / 2;
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(median);
  state.counters["spread"] = (timings[last - last / 4] - timings[last / 4]) / median;

  std::array<double, 2> work{after.flops - before.flops, after.bytes - before.bytes};
  MPI_Allreduce(MPI_IN_PLACE, work.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const double calls = static_cast<double>(timings.size()) * calls_between_fences;
  state.counters["flops"] = {work[0] / calls, benchmark::Counter::kIsRate};
  state.counters["bytes"] = {work[1] / calls, benchmark::Counter::kIsRate};

  // Since the last benchmark, so that the kernels of the set-up count too.
  static double tuned_before = 0;
  state.counters["tuning_seconds"] = context.tuning_seconds() - tuned_before;
  tuned_before = context.tuning_seconds();
  if (settings().context.profile) state.SetLabel(profile_table(context, calls));
}

}  // namespace quarkos::perf
