#include "support/harness.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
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

}  // namespace

void measure(benchmark::State& state, const std::function<void()>& step, int calls_between_fences) {
  const Context& context = *shared_context();
  step();
  Kokkos::fence();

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
}

}  // namespace quarkos::perf
