// Whole solves on the even sites, with the HISQ links of a random gauge field.

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/solver/staggered.hpp>

#include "solver/measure_solve.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

constexpr double shift = 4 * 0.02 * 0.02;

struct Problem {
  explicit Problem(int sources = 1)
      : b(random_field<VectorField<double>>(lattice,
                                            {.parity = Parity::even, .components = sources})) {
    hisq.smear(shared_links(lattice));
  }

  template <class Format>
  StaggeredDslash<Format> dslash() const {
    return {exec, hisq.fat_links(), hisq.long_links()};
  }

  DefaultSpace exec;
  Lattice lattice = plain_lattice();
  Hisq<double> hisq{exec, lattice};
  VectorField<double> b;
};

/// What an iteration costs without its vector kernels and sums.
void two_dslash_calls(benchmark::State& state) {
  const Problem problem;
  auto dslash = problem.dslash<double>();
  const VectorField<double> odd(problem.exec, problem.lattice, {.parity = Parity::odd});
  const VectorField<double> even(problem.exec, problem.lattice, problem.b.options());
  measure(
      state,
      [&] {
        dslash.apply(odd, problem.b);
        dslash.apply(even, odd);
      },
      back_to_back);
}

/// `Sloppy` is the format of the long links that the iteration uses. Each shift is three times the
/// last.
template <class Sloppy>
void time_solve(benchmark::State& state, int sources, int shifts, int digits) {
  const Problem problem(sources);
  auto dslash = problem.dslash<double>();
  auto sloppy = problem.dslash<Sloppy>();
  StaggeredSolver solver(dslash, sloppy);
  std::vector<ShiftedSystem<double>> systems;
  for (double each = shift; std::ssize(systems) < shifts; each *= 3)
    systems.push_back({{problem.exec, problem.lattice, problem.b.options()}, each});
  measure_solve(state, [&] {
    return solver.solve_shifted(systems, problem.b, Parity::even,
                                {.tolerance = std::pow(10.0, -digits)});
  });
}

template <class Sloppy>
void solve(benchmark::State& state) {
  time_solve<Sloppy>(state, 1, 1, 10);
}

void solve_ten_shifts(benchmark::State& state) { time_solve<double>(state, 1, 10, 10); }

template <class Sloppy>
void solve_many(benchmark::State& state) {
  time_solve<Sloppy>(state, static_cast<int>(state.range(0)), static_cast<int>(state.range(1)),
                     static_cast<int>(state.range(2)));
}

void sources_shifts_and_digits(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"sources", "shifts", "digits"});
  benchmark->Args({1, 10, 10})->Args({1, 10, 6})->Args({1, 9, 5});
  benchmark->Args({1, 7, 6})->Args({3, 7, 6})->Args({12, 1, 10});
}

QUARKOS_BENCHMARK(two_dslash_calls);
QUARKOS_BENCHMARK_PRECISIONS(solve);
QUARKOS_BENCHMARK(solve<Compressed<Half, 13>>);
QUARKOS_BENCHMARK(solve<Compressed<Half, 9>>);
QUARKOS_BENCHMARK(solve_ten_shifts);
QUARKOS_BENCHMARK(solve_many<double>)->Apply(sources_shifts_and_digits);
QUARKOS_BENCHMARK(solve_many<float>)->Apply(sources_shifts_and_digits);
QUARKOS_BENCHMARK(solve_many<Half>)->Apply(sources_shifts_and_digits);
QUARKOS_BENCHMARK(solve_many<Compressed<float, 9>>)->Apply(sources_shifts_and_digits);
QUARKOS_BENCHMARK(solve_many<Compressed<Half, 13>>)->Apply(sources_shifts_and_digits);

}  // namespace
}  // namespace quarkos::perf
