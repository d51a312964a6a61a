#include <unistd.h>

#include <cstdio>

#include <quarkos/base/require.hpp>
#include <quarkos/solver/staggered.hpp>

#include "hisq_dslash.hpp"
#include "low_modes.hpp"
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

/// The even sites of each source, near 1, and the exponents that undo that.
template <class Real>
std::pair<VectorField<Real>, std::vector<int>> read_sources(const Job& job, const std::string& path,
                                                            int count) {
  const auto read = [&](Parity parity) {
    const VectorField<double> part(job.exec, job.lattice, {.parity = parity, .components = count});
    read_npy(job.exec, part, path);
    return std::pair(part, normalize(job.exec, part, Components::apart));
  };
  const auto [even, exponents] = read(Parity::even);
  if (std::ranges::count(exponents, exponent_of_zero) > 0) {
    const std::vector<int> on_odd_sites = read(Parity::odd).second;
    for (int source = 0; source < count; ++source) {
      if (exponents[source] != exponent_of_zero || on_odd_sites[source] == exponent_of_zero)
        continue;
      throw Error((count > 1 ? "source " + std::to_string(source) + " of \"" : "\"") + path +
                  "\" lives on odd sites only, and solve takes a source on the even ones, where "
                  "x + y + z + t is even; move it, or apply the hisq operator to it first");
    }
  }
  return {converted<Real>(job.exec, even), exponents};
}

/// `Sloppy` is the precision of the iteration. One operator serves as both if it can.
template <class Real, class Sloppy>
class Operators {
 public:
  Operators(const Exec& exec, const Hisq<double>& hisq)
      : m_full(exec, hisq.fat_links(), hisq.long_links()) {
    if constexpr (mixed) m_sloppy.emplace(exec, hisq.fat_links(), hisq.long_links());
  }

  StaggeredSolver<Real, Sloppy> solver() {
    if constexpr (mixed) {
      return {m_full, *m_sloppy};
    } else {
      return {m_full, m_full};
    }
  }

 private:
  static constexpr bool mixed = !std::is_same_v<Real, Sloppy>;

  StaggeredDslash<Real> m_full;
  std::optional<StaggeredDslash<Sloppy>> m_sloppy;
};

std::optional<SingleModes> modes_for(const Job& job, const Hisq<double>& hisq,
                                     const Deflate& deflate, Report& report) {
  std::optional<SingleModes> modes;
  if (!deflate.file && deflate.count == 0) return modes;
  const double seconds = seconds_of(job.exec, [&] {
    modes =
        deflate.file
            ? read_single_modes(job, *deflate.file)
            : in_single(job.exec, modes_of(job.exec, hisq, {deflate.count, deflation_tolerance}));
  });
  require(modes->vectors.parity() == Parity::even, "the modes are on the ", modes->vectors.parity(),
          " sites, and solve needs those on the even ones");
  report.emplace_back("modes", std::int64_t{modes->vectors.components()});
  report.emplace_back("seconds_modes", seconds);
  return modes;
}

template <class Real, class Sloppy>
std::vector<VectorField<Real>> solve_for(Job& job, const VectorField<Real>& sources,
                                         const Solve& solve, Report& report) {
  std::optional<Hisq<double>> hisq = smeared_links(job, solve.naik_epsilon);
  const std::optional<SingleModes> modes = modes_for(job, *hisq, solve.deflate, report);
  Operators<Real, Sloppy> operators(job.exec, *hisq);
  hisq.reset();
  std::vector<VectorField<Real>> solutions;
  std::vector<ShiftedSystem<Real>> systems;
  for (const double mass : solve.masses) {
    systems.push_back(
        {solutions.emplace_back(job.exec, job.lattice, sources.options()), 4 * mass * mass});
  }

  const double tolerance = solve.tolerance_for(std::is_same_v<Real, float>);
  SolverReport result;
  const double seconds = seconds_of(job.exec, [&] {
    ProgressLine line(job.lattice);
    auto solver = operators.solver();
    if (modes) solver.deflate(*modes);
    result = solver.solve_shifted(
        systems, sources, Parity::even,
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

template <class Real, class Sloppy>
Report run_in(const Solve& solve, const CommonOptions& common, const char* iterate_in) {
  Job job(common, solve.file, {solve.out}, {solve.file, solve.source, solve.deflate.file});
  const Exec& exec = job.exec;
  const auto masses = static_cast<int>(solve.masses.size());
  const std::optional<int> leading = npy_leading_extent<kind::Vectors>(job.lattice, solve.source);
  const int count = leading.value_or(1);
  job.require_room(array_bytes<kind::Vectors>(job.lattice, masses * count),
                   bytes_needed<Real>(solve, job.lattice, count, counted(job, solve.deflate)));

  Report report{{"naik_epsilon", solve.naik_epsilon},
                {"masses", std::int64_t{masses}},
                {"sources", std::int64_t{count}},
                {"iterate_in", iterate_in}};
  const auto [sources, exponents] = read_sources<Real>(job, solve.source, count);
  const auto solutions =
      converted<double>(exec, solve_for<Real, Sloppy>(job, sources, solve, report));
  for (const auto& solution : solutions) scale_back(exec, solution, exponents, "a solution");
  WriteOptions options = job.outputs.array_options();
  options.components_first = leading.has_value();
  write_npy(exec, solutions, solve.out, options);
  return job.finish(report);
}

template <class Real>
Report run_for(const Solve& solve, const CommonOptions& common) {
  const Precision precision = iteration_precision(solve, common.single());
  if (precision == Precision::half) return run_in<Real, Half>(solve, common, "half");
  if (precision == Precision::float32) return run_in<Real, float>(solve, common, "single");
  if (common.single()) {
    throw Error("--iterate-in double is above --precision single; iterate in single or half");
  }
  return run_in<double, double>(solve, common, "double");
}

}  // namespace

Report run(const Solve& solve, const CommonOptions& common) {
  return common.single() ? run_for<float>(solve, common) : run_for<double>(solve, common);
}

}  // namespace quarkos::cli
