// The vectors that a solve needs beside its sources and solutions, on the first rank.

#include <quarkos/solver/staggered.hpp>

#include "memory/allocations.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

template <class Sloppy>
void vectors_of_a_solve(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const auto links = random_links(lattice, {.conventions = {true, TimeBoundary::antiperiodic}});
  StaggeredDslash<double> dslash(exec, links, links);
  StaggeredDslash<Sloppy> sloppy(exec, links, links);
  const auto b = random_field<VectorField<double>>(
      lattice, {.parity = Parity::even, .components = static_cast<int>(state.range(0))});
  std::vector<ShiftedSystem<double>> systems;
  for (double shift = 100; std::ssize(systems) < state.range(1); shift *= 1.1)
    systems.push_back({{exec, lattice, b.options()}, shift});

  const AllocationWatch watch;
  StaggeredSolver solver(dslash, sloppy);
  measure(state, [&] { solver.solve_shifted(systems, b, Parity::even, {.tolerance = 1e-4}); });
  const std::size_t vector_bytes = sizeof(double) * b.view().size() / b.components();
  state.counters["vectors"] =
      static_cast<double>(watch.totals().live_bytes) / static_cast<double>(vector_bytes);
}

void sources_and_shifts(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"sources", "shifts"});
  benchmark->Args({1, 1})->Args({1, 10})->Args({1, 30})->Args({6, 1})->Args({6, 5});
}

QUARKOS_BENCHMARK(vectors_of_a_solve<double>)->Apply(sources_and_shifts);
QUARKOS_BENCHMARK(vectors_of_a_solve<float>)->Apply(sources_and_shifts);

}  // namespace
}  // namespace quarkos::perf
