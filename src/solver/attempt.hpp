#pragma once

#include <optional>
#include <vector>

#include <quarkos/algebra/detail/binned_sum.hpp>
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

  /// False once it has given up, which it does here if no iterations are left.
  bool may_iterate();
  void count_iteration(double residual);
  void count_reliable_update() { ++m_result.reliable_updates; }
  /// The first cause counts.
  void give_up(NotConverged::Cause cause) { m_cause = m_cause.value_or(cause); }
  bool gave_up() const { return m_cause.has_value(); }

  /// The result, or NotConverged unless each residual is within its tolerance.
  SolverReport finish(const std::vector<double>& residuals, const std::vector<double>& tolerances);
  SolverReport finish(const std::vector<double>& residuals) {
    return finish(residuals, std::vector(residuals.size(), m_tolerance));
  }

 private:
  const char* m_call;
  const SolverOptions& m_options;
  double m_tolerance;
  SolverReport m_result;
  std::optional<NotConverged::Cause> m_cause;
};

/// The totals of each rank's sums. Collective.
std::vector<double> totals(const Lattice& lattice, std::vector<BinnedSum> sums);

/// The largest number, or NaN if there is one.
double largest(const std::vector<double>& numbers);

/// A power of two that brings a norm near 1, so that squares stay in the range of a float.
double unit_scale(double norm);

}  // namespace quarkos::detail
