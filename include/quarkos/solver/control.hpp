#pragma once

/// \file
/// What a solve is asked for, and what it reports.

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <quarkos/base/error.hpp>

namespace quarkos {

struct SolverProgress {
  int iteration;
  /// The largest relative residual among the systems that now go through the operator, as the
  /// recursion estimates it. It rises when other shifts take their place.
  double residual;
};

struct SolverOptions {
  /// For ‖b − M x‖ / ‖b‖, of each source. By default 1e-10 for an x in double, and 1e-5 in single.
  std::optional<double> tolerance = {};
  /// For each solution.
  int max_iterations = 10000;
  /// Whether x holds a starting guess. If not, its values are never read.
  bool use_guess = false;
  /// Called on every rank after every iteration.
  std::function<void(const SolverProgress&)> progress = {};
  /// If false, a shift that has met its tolerance goes on improving while others iterate, down to
  /// the accuracy of the iteration's precision and of any modes.
  bool drop_converged_shifts = true;
};

/// One of the systems (A + shift) x = b of a solve with several shifts.
template <class F>
struct Shifted {
  F x;
  double shift;
  /// If not that of the options.
  std::optional<double> tolerance = {};
};

struct SolverReport {
  int iterations = 0;
  /// Times that the residual was recomputed from the solution in the full precision.
  int reliable_updates = 0;
  /// The true ‖b − M x‖ / ‖b‖ of each source of the first shift, then of the next, and the
  /// largest of them.
  std::vector<double> residuals = {};
  double residual = 0;
};

/// What all ranks throw when a solve misses its tolerance. The solution holds the last iterate.
class NotConverged : public Error {
 public:
  enum class Cause {
    iteration_limit,
    stalled,     ///< rounding keeps the true residual above the tolerance
    not_finite,  ///< NaN or infinity, or an operator that is not positive
  };

  NotConverged(const std::string& text, Cause cause, SolverReport report)
      : Error(text), m_cause(cause), m_report(std::move(report)) {}

  Cause cause() const { return m_cause; }
  const SolverReport& report() const { return m_report; }

 private:
  Cause m_cause;
  SolverReport m_report;
};

}  // namespace quarkos
