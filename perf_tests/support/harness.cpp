// Google Benchmark under MPI: all ranks run, and rank 0 reports.

#include "support/harness.hpp"

#include <mpi.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <string_view>
#include <vector>

#include <quarkos/core/launch.hpp>
#include <quarkos/core/memory.hpp>

namespace quarkos::perf {
namespace {

constexpr int default_extent = detail::is_host<DefaultSpace> ? 16 : 32;

// Benchmarks are plain functions, so the command line reaches them through these.
std::array<int, 4> extents{default_extent, default_extent, default_extent, default_extent};
std::array<int, 4> grid{};
Transport transport = Transport::automatic;

Lattice lattice_with(const std::vector<Axis>& forced_halos) {
  return Lattice({extents[0], extents[1], extents[2], extents[3]}, MPI_COMM_WORLD,
                 {.grid = {grid[0], grid[1], grid[2], grid[3]},
                  .forced_halos = forced_halos,
                  .transport = transport});
}

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void run(std::vector<char*> arguments, int rank) {
  if (rank != 0) {
    std::erase_if(arguments,
                  [](std::string_view word) { return word.starts_with("--benchmark_out"); });
  }
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());

  CLI::App app("Also takes Google Benchmark's options.");
  app.add_option("--lattice", extents, "Extents x,y,z,t")->delimiter(',');
  app.add_option("--grid", grid, "Ranks along x,y,z,t")->delimiter(',');
  std::map<std::string, Transport> names;
  for (const Transport each : transports) names[to_string(each)] = each;
  app.add_option("--transport", transport, "How halos travel")
      ->transform(CLI::CheckedTransformer(names));
  app.parse(count, arguments.data());

  const Lattice lattice = make_lattice();
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static only before Kokkos 4.
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  benchmark::AddCustomContext(
      "quarkos", detail::concatenate("extents ", lattice.extents(), ", grid ", lattice.grid(), ", ",
                                     DefaultSpace::name(), ", ", threads, " host threads, ",
                                     QUARKOS_SIMD_BYTES, "-byte SIMD"));
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(rank == 0 ? nullptr : &silent);
}

}  // namespace

Lattice make_lattice() { return lattice_with({}); }

Lattice make_split_lattice() { return lattice_with({Axis::x, Axis::y, Axis::z, Axis::t}); }

void measure(benchmark::State& state, const Lattice& lattice, const std::function<void()>& step,
             int calls_between_fences) {
  step();
  Kokkos::fence();
  const Work before = lattice.context()->work();
  for ([[maybe_unused]] auto iteration : state) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int call = 0; call < calls_between_fences; ++call) step();
    Kokkos::fence();
    double seconds = (MPI_Wtime() - start) / calls_between_fences;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    state.SetIterationTime(seconds);
  }
  const Work after = lattice.context()->work();
  std::array<double, 2> work{after.flops - before.flops, after.bytes - before.bytes};
  MPI_Allreduce(MPI_IN_PLACE, work.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  state.counters["flops"] = {work[0] / calls_between_fences, benchmark::Counter::kIsRate};
  state.counters["bytes"] = {work[1] / calls_between_fences, benchmark::Counter::kIsRate};
}

void timed_on_all_ranks(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Unit(benchmark::kMillisecond);
}

struct CopyWords {
  struct alignas(16) Word {
    double halves[2];
  };
  Word* to;
  const Word* from;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = from[i]; }
};

/// The yardstick in every program: a kernel that copies as many bytes as two link fields hold.
void plain_copy(benchmark::State& state) {
  using Word = CopyWords::Word;
  const DefaultSpace exec;
  const Lattice lattice = make_lattice();
  const std::int64_t words = lattice.local_volume() * 2 * 4 * 9;
  const auto memory = detail::allocate_zeroed<double>(exec, "quarkos::plain_copy", 4 * words);
  auto* from = reinterpret_cast<Word*>(memory.data());
  measure(state, lattice, [&] {
    detail::launch(exec, *lattice.context(), "quarkos::plain_copy",
                   {0, 2.0 * static_cast<double>(words * sizeof(Word))}, words,
                   CopyWords{from + words, from});
  });
}
QUARKOS_BENCHMARK(plain_copy);

}  // namespace quarkos::perf

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int status = 0;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    quarkos::perf::run({argv, argv + argc}, rank);
  } catch (const std::exception& error) {
    if (rank == 0) std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
