#include <unistd.h>

#include <cstdio>

#include <quarkos/io/npy.hpp>
#include <quarkos/solver/staggered.hpp>

#include "commands.hpp"
#include "hisq_dslash.hpp"
#include "memory_check.hpp"
#include "memory_needs.hpp"
#include "outputs.hpp"
#include "scaling.hpp"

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

/// The even sites, near 1, and the exponent that undoes that.
template <class Real>
std::pair<VectorField<Real>, int> read_source(const Exec& exec, const Lattice& lattice,
                                              const std::string& path) {
  const auto read = [&](Parity parity) {
    const VectorField<double> part(exec, lattice, {.parity = parity});
    read_npy(exec, part, path);
    return std::pair(part, normalize(exec, part)[0]);
  };
  const auto [even, exponent] = read(Parity::even);
  if (exponent == exponent_of_zero && read(Parity::odd).second != exponent_of_zero) {
    throw Error('"' + path +
                "\" lives on odd sites only, and solve takes a source on the even ones, where "
                "x + y + z + t is even; move it, or apply the hisq operator to it first");
  }
  return {converted<Real>(exec, even), exponent};
}

template <class Real>
std::vector<VectorField<Real>> solve_for(const Exec& exec, const VectorField<Real>& source,
                                         GaugeInput& input, const Solve& solve, Report& report) {
  const Lattice& lattice = input.lattice();
  auto dslash = hisq_dslash<Real>(exec, input, solve.naik_epsilon);
  std::vector<VectorField<Real>> solutions;
  std::vector<ShiftedSystem<Real>> systems;
  for (const double mass : solve.masses) {
    systems.push_back({solutions.emplace_back(exec, lattice, source.options()), 4 * mass * mass});
  }

  const double tolerance = solve.tolerance.value_or(std::is_same_v<Real, float> ? 1e-4 : 1e-12);
  SolverReport result;
  const double seconds = seconds_of(exec, [&] {
    ProgressLine line(lattice);
    result = StaggeredSolver(dslash).solve_shifted(
        systems, source, Parity::even,
        {.tolerance = tolerance,
         .max_iterations = solve.max_iterations,
         .progress = [&](const SolverProgress& progress) { line.show(progress); }});
  });
  report.emplace_back("tolerance", tolerance);
  report.emplace_back("iterations", std::int64_t{result.iterations});
  report.emplace_back("residual", result.residual);
  report.emplace_back("seconds_solve", seconds);
  return solutions;
}

template <class Real>
Report run_in(const Solve& solve, const CommonOptions& common) {
  const Exec exec;
  Outputs outputs({solve.out}, {solve.file, solve.source}, common);
  GaugeInput input(solve.file, common);
  const Lattice& lattice = input.lattice();
  const auto masses = static_cast<int>(solve.masses.size());
  outputs.require_space(array_bytes<kind::Vectors>(lattice, masses));
  require_memory(bytes_needed(solve, common, lattice));

  Report report = describe_run(lattice, common);
  report.emplace_back("naik_epsilon", solve.naik_epsilon);
  report.emplace_back("masses", std::int64_t{masses});
  const auto [source, exponent] = read_source<Real>(exec, lattice, solve.source);
  const auto solutions = converted<double>(exec, solve_for(exec, source, input, solve, report));
  for (const auto& solution : solutions) scale_back(exec, solution, {exponent}, "a solution");
  write_npy(exec, solutions, solve.out, outputs.array_options());
  outputs.commit();
  input.describe(report);
  return report;
}

}  // namespace

Report run(const Solve& solve, const CommonOptions& common) {
  return common.single() ? run_in<float>(solve, common) : run_in<double>(solve, common);
}

}  // namespace quarkos::cli
