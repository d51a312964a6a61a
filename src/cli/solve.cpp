#include <unistd.h>

#include <cstdio>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/solver/staggered.hpp>

#include "arrays.hpp"

namespace quarkos::cli {
namespace {

/// One line on a terminal, which each report overwrites and which is gone at the end.
class ProgressLine {
 public:
  explicit ProgressLine(const Lattice& lattice)
      : m_shown(lattice.rank() == 0 && isatty(STDERR_FILENO) != 0) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (m_shown) std::fputs("\r\033[K", stderr);
  }

  void show(const SolverProgress& progress) {
    constexpr double pause_seconds = 0.1;
    if (!m_shown || (progress.iteration > 1 && MPI_Wtime() < m_last + pause_seconds)) return;
    m_last = MPI_Wtime();
    std::fprintf(stderr, "\riteration %d, residual %.2e\033[K", progress.iteration,
                 progress.residual);
  }

 private:
  bool m_shown;
  double m_last = 0;
};

template <class Real>
Report run_in(const Solve& solve, const CommonOptions& common) {
  const Exec exec;
  const Lattice lattice = make_lattice(inspect_gauge(MPI_COMM_WORLD, solve.file).extents, common);
  check_outputs({solve.out}, {solve.file, solve.source});
  const FieldOptions even{.parity = Parity::even};
  const auto source = read_array<kind::Vectors, Real>(exec, lattice, solve.source, even);

  StaggeredDslash<Real> dslash = [&] {
    Hisq<double> hisq(exec, lattice, {.naik_epsilons = {solve.naik_epsilon}});
    hisq.smear(read_su3_links<double>(exec, lattice, solve.file));
    return StaggeredDslash<Real>(exec, hisq.fat_links(), hisq.long_links());
  }();
  std::vector<VectorField<Real>> solutions;
  std::vector<ShiftedSystem<Real>> systems;
  for (const double mass : solve.masses) {
    systems.push_back({solutions.emplace_back(exec, lattice, even), 4 * mass * mass});
  }

  const double tolerance = solve.tolerance.value_or(common.single() ? 1e-4 : 1e-12);
  SolverReport result;
  const double seconds = seconds_of(exec, [&] {
    ProgressLine line(lattice);
    result = StaggeredSolver(dslash).solve_shifted(
        systems, source, Parity::even,
        {.tolerance = tolerance,
         .max_iterations = solve.max_iterations,
         .progress = [&](const SolverProgress& progress) { line.show(progress); }});
  });
  write_npy(exec, solutions, solve.out, array_options);

  Report report = describe_run(lattice, common);
  report.emplace_back("naik_epsilon", solve.naik_epsilon);
  report.emplace_back("masses", static_cast<std::int64_t>(solve.masses.size()));
  report.emplace_back("tolerance", tolerance);
  report.emplace_back("iterations", std::int64_t{result.iterations});
  report.emplace_back("residual", result.residual);
  report.emplace_back("seconds_solve", seconds);
  return report;
}

}  // namespace

Report run(const Solve& solve, const CommonOptions& common) {
  return common.single() ? run_in<float>(solve, common) : run_in<double>(solve, common);
}

}  // namespace quarkos::cli
