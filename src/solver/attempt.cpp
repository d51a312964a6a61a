#include "solver/attempt.hpp"

#include <algorithm>
#include <cmath>

namespace quarkos::detail {

Attempt::Attempt(const char* call, const Lattice& lattice, const SolverOptions& options,
                 double default_tolerance, std::vector<double> parameters)
    : m_call(call), m_options(options), m_tolerance(options.tolerance.value_or(default_tolerance)) {
  collectively(lattice, [&] {
    require(m_tolerance > 0 && std::isfinite(m_tolerance), call, ": the tolerance is ", m_tolerance,
            " but must be positive");
    require(options.max_iterations >= 0, call, ": max_iterations is ", options.max_iterations,
            " but cannot be negative");
  });
  parameters.insert(parameters.end(), {m_tolerance, static_cast<double>(options.max_iterations),
                                       static_cast<double>(options.use_guess),
                                       static_cast<double>(options.drop_converged_shifts)});
  communicator_of(lattice).require_same(concatenate(call, ": the arguments").c_str(), parameters);
}

void Attempt::count_iteration(double residual) {
  ++m_result.iterations;
  if (m_options.progress) m_options.progress({m_result.iterations, residual});
}

SolverReport Attempt::finish(const std::vector<double>& residuals,
                             const std::vector<double>& tolerances, int sources) {
  using Cause = NotConverged::Cause;
  m_result.residuals = residuals;
  m_result.residual = largest(residuals);
  if (std::ranges::equal(residuals, tolerances, std::less_equal{})) return m_result;

  std::size_t worst = 0;
  for (std::size_t i = 0; i < residuals.size() && !std::isnan(residuals[worst]); ++i) {
    if (!(residuals[i] / tolerances[i] <= residuals[worst] / tolerances[worst])) worst = i;
  }
  const std::string which =
      (sources > 1 ? concatenate(" of source ", worst % sources) : "") +
      (std::ssize(residuals) > sources ? concatenate(" for shift ", worst / sources) : "");
  const Cause cause =
      std::isfinite(m_result.residual) ? m_cause.value_or(Cause::stalled) : Cause::not_finite;
  const char* advice =
      cause == Cause::iteration_limit
          ? "that is the limit; raise max_iterations, or iterate in a higher precision"
      : cause == Cause::stalled
          ? "it has stopped falling; ask for less, work in a higher precision, or check that a "
            "mixed solve's two operators have the same links"
          : "the iteration met NaN, an overflow or an operator that is not positive; check the "
            "operator, the shifts, and the sizes of the source and any guess";
  throw NotConverged(
      concatenate(m_call, ": the residual", which, " is ", residuals[worst], " and not ",
                  tolerances[worst], " after ", iterations(), " iterations, and ", advice),
      cause, m_result);
}

double largest(const std::vector<double>& numbers) {
  double most = 0;
  for (const double number : numbers) most = number > most || std::isnan(number) ? number : most;
  return most;
}

}  // namespace quarkos::detail
