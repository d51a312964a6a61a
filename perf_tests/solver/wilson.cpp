// Whole Wilson solves on all sites to 1e-10, on a random gauge field.

#include <quarkos/solver/wilson.hpp>

#include "solver/measure_solve.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

/// `Sloppy` is the format of the links that the iteration uses.
template <class Sloppy>
void solve_wilson(benchmark::State& state) {
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  const Wilson action{0.125};
  WilsonDirac<double> dirac(exec, shared_links(lattice), action);
  WilsonDirac<Sloppy> sloppy(exec, shared_links(lattice), action);
  WilsonSolver solver(dirac, sloppy);
  const auto b = random_field<SpinorField<double>>(lattice);
  const SpinorField<double> x(exec, lattice);
  measure_solve(state, [&] { return solver.solve(x, b); });
}

QUARKOS_BENCHMARK(solve_wilson<double>);
QUARKOS_BENCHMARK(solve_wilson<Compressed<float, 12>>);
QUARKOS_BENCHMARK(solve_wilson<Compressed<Half, 12>>);

}  // namespace
}  // namespace quarkos::perf
