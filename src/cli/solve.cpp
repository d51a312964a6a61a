#include <unistd.h>

#include <cstdio>

#include <quarkos/solver/staggered.hpp>

#include "hisq_dslash.hpp"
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
std::vector<VectorField<Real>> solve_for(Job& job, const VectorField<Real>& source,
                                         const Solve& solve, Report& report) {
  auto dslash = hisq_dslash<Real>(job, solve.naik_epsilon);
  std::vector<VectorField<Real>> solutions;
  std::vector<ShiftedSystem<Real>> systems;
  for (const double mass : solve.masses) {
    systems.push_back(
        {solutions.emplace_back(job.exec, job.lattice, source.options()), 4 * mass * mass});
  }

  const double tolerance = solve.tolerance.value_or(std::is_same_v<Real, float> ? 1e-4 : 1e-12);
  SolverReport result;
  const double seconds = seconds_of(job.exec, [&] {
    ProgressLine line(job.lattice);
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
  Job job(common, solve.file, {solve.out}, {solve.file, solve.source});
  const Exec& exec = job.exec;
  const auto masses = static_cast<int>(solve.masses.size());
  job.require_room(array_bytes<kind::Vectors>(job.lattice, masses),
                   bytes_needed<Real>(solve, job.lattice));

  Report report{{"naik_epsilon", solve.naik_epsilon}, {"masses", std::int64_t{masses}}};
  const auto [source, exponent] = read_source<Real>(exec, job.lattice, solve.source);
  const auto solutions = converted<double>(exec, solve_for(job, source, solve, report));
  for (const auto& solution : solutions) scale_back(exec, solution, {exponent}, "a solution");
  write_npy(exec, solutions, solve.out, job.outputs.array_options());
  return job.finish(report);
}

}  // namespace

Report run(const Solve& solve, const CommonOptions& common) {
  return common.single() ? run_in<float>(solve, common) : run_in<double>(solve, common);
}

}  // namespace quarkos::cli
