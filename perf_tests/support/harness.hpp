#pragma once

#include <benchmark/benchmark.h>

#include <functional>

#include <quarkos/lattice/lattice.hpp>

namespace quarkos::perf {

using DefaultSpace = Kokkos::DefaultExecutionSpace;

/// The lattice that --lattice and --grid ask for.
Lattice make_lattice();

/// The same with halos along all four axes, even on one rank.
Lattice make_split_lattice();

/// Times `step` on the slowest rank, after one call to warm up. Reports the flops and bytes that
/// its kernels declare, summed over the ranks, as rates.
void measure(benchmark::State& state, const Lattice& lattice, const std::function<void()>& step,
             int calls_between_fences = 1);

/// For steps of microseconds, which an application queues back to back, as a solver does.
inline constexpr int back_to_back = detail::is_host<DefaultSpace> ? 1 : 20;

/// Every rank must run the same number of iterations, and manual times make them agree on it.
void timed_on_all_ranks(benchmark::internal::Benchmark* benchmark);

}  // namespace quarkos::perf

#define QUARKOS_BENCHMARK(...) BENCHMARK(__VA_ARGS__)->Apply(quarkos::perf::timed_on_all_ranks)
