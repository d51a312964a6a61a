#pragma once

#include <benchmark/benchmark.h>

#include <functional>

#include "support/settings.hpp"

namespace quarkos::perf {

/// Reports the median time of `step` on the slowest rank, after one call to warm up, and the flops
/// and bytes that its kernels declare, summed over the ranks, as rates.
void measure(benchmark::State& state, const std::function<void()>& step,
             int calls_between_fences = 1);

/// For steps of microseconds, which an application queues back to back, as a solver does.
inline constexpr int back_to_back = detail::is_host<DefaultSpace> ? 1 : 20;

}  // namespace quarkos::perf

/// Google Benchmark enters a function again for each count of iterations that it tries, which would
/// repeat the set-up. So it gets one iteration, and measure() takes the timings.
#define QUARKOS_BENCHMARK(...) \
  BENCHMARK(__VA_ARGS__)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond)

#define QUARKOS_BENCHMARK_PRECISIONS(name) \
  QUARKOS_BENCHMARK(name<double>);         \
  QUARKOS_BENCHMARK(name<float>);          \
  QUARKOS_BENCHMARK(name<Half>)
