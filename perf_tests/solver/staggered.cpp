// Whole solves on the even sites to 1e-10, with the HISQ links of a random gauge field.

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/solver/staggered.hpp>

#include "solver/measure_solve.hpp"
#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

constexpr double shift = 4 * 0.02 * 0.02;
constexpr FieldOptions even{.parity = Parity::even};

struct Problem {
  DefaultSpace exec;
  Lattice lattice = plain_lattice();
  Hisq<double> hisq{exec, lattice};
  VectorField<double> b = random_field<VectorField<double>>(lattice, even);
  VectorField<double> x{exec, lattice, even};

  Problem() { hisq.smear(shared_links(lattice)); }

  template <class Format>
  StaggeredDslash<Format> dslash() const {
    return {exec, hisq.fat_links(), hisq.long_links()};
  }
};

/// What an iteration costs without its vector kernels and sums.
void two_dslash_calls(benchmark::State& state) {
  const Problem problem;
  auto dslash = problem.dslash<double>();
  const VectorField<double> odd(problem.exec, problem.lattice, {.parity = Parity::odd});
  measure(
      state,
      [&] {
        dslash.apply(odd, problem.b);
        dslash.apply(problem.x, odd);
      },
      back_to_back);
}

/// `Sloppy` is the format of the long links that the iteration uses.
template <class Sloppy>
void solve(benchmark::State& state) {
  const Problem problem;
  auto dslash = problem.dslash<double>();
  auto sloppy = problem.dslash<Sloppy>();
  StaggeredSolver solver(dslash, sloppy);
  measure_solve(state,
                [&] { return solver.solve_schur(problem.x, problem.b, Parity::even, shift); });
}

void solve_ten_shifts(benchmark::State& state) {
  const Problem problem;
  auto dslash = problem.dslash<double>();
  StaggeredSolver solver(dslash);
  std::vector<ShiftedSystem<double>> systems;
  for (double each = shift; systems.size() < 10; each *= 3) {
    systems.push_back({VectorField<double>(problem.exec, problem.lattice, even), each});
  }
  measure_solve(state, [&] { return solver.solve_shifted(systems, problem.b, Parity::even); });
}

QUARKOS_BENCHMARK(two_dslash_calls);
QUARKOS_BENCHMARK_PRECISIONS(solve);
QUARKOS_BENCHMARK(solve<Compressed<Half, 13>>);
QUARKOS_BENCHMARK(solve_ten_shifts);

}  // namespace
}  // namespace quarkos::perf
