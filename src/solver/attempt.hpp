#pragma once

#include <optional>
#include <vector>

#include <quarkos/field/options.hpp>
#include <quarkos/solver/control.hpp>

namespace quarkos::detail {

template <class Real>
inline constexpr double default_tolerance = std::is_same_v<Real, double> ? 1e-10 : 1e-5;

/// The books of one call to a solver, which may run several iterations one after the other.
class Attempt {
 public:
  /// Checks the options, and that the ranks agree on them and on `parameters`. Collective.
  Attempt(const char* call, const Lattice& lattice, const SolverOptions& options,
          double default_tolerance, std::vector<double> parameters);

  const SolverOptions& options() const { return m_options; }
  double tolerance() const { return m_tolerance; }
  const char* call() const { return m_call; }
  int iterations() const { return m_result.iterations; }

  /// Whether the solutions at hand have iterations left.
  bool may_iterate() const { return iterations() - m_spent_on_others < m_options.max_iterations; }
  /// The next solutions took no part in the iterations since there were `shared`.
  void turn_to_others(int shared) { m_spent_on_others = iterations() - shared; }
  void count_iteration(double residual);
  void count_reliable_update() { ++m_result.reliable_updates; }
  /// The first cause counts.
  void give_up(NotConverged::Cause cause) { m_cause = m_cause.value_or(cause); }
  bool gave_up() const { return m_cause.has_value(); }

  /// The result, or NotConverged unless each residual is within its tolerance. They are those of
  /// the `sources` of each shift in turn.
  SolverReport finish(const std::vector<double>& residuals, const std::vector<double>& tolerances,
                      int sources);
  SolverReport finish(const std::vector<double>& residuals) {
    return finish(residuals, std::vector(residuals.size(), m_tolerance),
                  static_cast<int>(residuals.size()));
  }

 private:
  const char* m_call;
  const SolverOptions& m_options;
  double m_tolerance;
  SolverReport m_result;
  int m_spent_on_others = 0;
  std::optional<NotConverged::Cause> m_cause;
};

/// The largest number, or NaN if there is one.
double largest(const std::vector<double>& numbers);

}  // namespace quarkos::detail
