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
                                       static_cast<double>(options.use_guess)});
  communicator_of(lattice).require_same(concatenate(call, ": the arguments").c_str(), parameters);
}

void Attempt::count_iteration(double residual) {
  ++m_result.iterations;
  if (m_options.progress) m_options.progress({m_result.iterations, residual});
}

SolverReport Attempt::finish(const std::vector<double>& residuals,
                             const std::vector<double>& tolerances) {
  using Cause = NotConverged::Cause;
  m_result.residuals = residuals;
  m_result.residual = largest(residuals);
  const auto [missed, tolerance] = std::ranges::mismatch(residuals, tolerances, std::less_equal{});
  if (missed == residuals.end()) return m_result;

  const Cause cause =
      std::isfinite(m_result.residual) ? m_cause.value_or(Cause::stalled) : Cause::not_finite;
  const char* advice = cause == Cause::iteration_limit ? "that is the limit; raise max_iterations"
                       : cause == Cause::stalled
                           ? "it has stopped falling; ask for less, work in a higher precision, or "
                             "check that a mixed solve's two operators have the same links"
                           : "the iteration met NaN, infinity or a singular operator; check the "
                             "links, the source and the masses";
  throw NotConverged(concatenate(m_call, ": the residual is ", *missed, " and not ", *tolerance,
                                 " after ", iterations(), " iterations, and ", advice),
                     cause, m_result);
}

double largest(const std::vector<double>& numbers) {
  double most = 0;
  for (const double number : numbers) most = number > most || std::isnan(number) ? number : most;
  return most;
}

}  // namespace quarkos::detail
