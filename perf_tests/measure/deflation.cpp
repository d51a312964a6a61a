// Low modes of the links of --start, and what they save in a solve of 12 sources at a light mass.

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/solver/eigensolver.hpp>

#include "solver/measure_solve.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

/// The time is that of the deflated solve. The counters have the others, each taken once.
void deflated_solve(benchmark::State& state) {
  constexpr double mass = 0.002;
  const DefaultSpace exec;
  const Lattice& lattice = plain_lattice();
  Hisq<double> hisq(exec, lattice);
  hisq.smear(starting_links());
  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Half> sloppy(exec, hisq.fat_links(), hisq.long_links());
  StaggeredSolver solver(dslash, sloppy);
  const auto b =
      random_field<VectorField<double>>(lattice, {.parity = Parity::even, .components = 12});
  const VectorField<double> x(exec, lattice, b.options());
  const auto solve = [&](double tolerance) {
    return solver.solve_schur(x, b, Parity::even, 4 * mass * mass, {tolerance, 100000});
  };
  const auto seconds_of = [&](const auto& work) {
    const double start = MPI_Wtime();
    work();
    exec.fence();
    return MPI_Wtime() - start;
  };
  solver.solve_schur(x, b, Parity::even, /*shift=*/1);  // which tunes the kernels

  const double plain = seconds_of([&] { state.counters["plain_steps"] = solve(1e-10).iterations; });
  const EigenOptions options{static_cast<int>((lattice.volume() - 1) / state.range(0)) + 1,
                             deflation_tolerance};
  const double finding = seconds_of([&] {
    solver.deflate(in_single(exec, lowest_modes(dslash, sloppy, Parity::even, options)));
  });
  double deflated = 0;
  measure_solve(state, [&] {
    SolverReport report;
    deflated = seconds_of([&] { report = solve(1e-10); });
    return report;
  });
  state.counters["modes"] = options.count;
  state.counters["finding_seconds"] = finding;
  state.counters["plain_seconds"] = plain;
  state.counters["gain"] = plain / deflated;
  state.counters["solves_to_pay"] = finding / (plain - deflated);
}

QUARKOS_BENCHMARK(deflated_solve)->ArgName("sites_a_mode")->Arg(2048)->Arg(1024);

}  // namespace
}  // namespace quarkos::perf
