#pragma once

/// \file
/// The numbers that steer the eigensolver. They follow from global sums alone, so all ranks decide
/// alike.

#include <vector>

#include <quarkos/solver/eigenvalues.hpp>

#include "solver/basis.hpp"
#include "solver/lanczos.hpp"

namespace quarkos::detail {

/// The Chebyshev polynomials that stay within ±1 from `edge` to `top`, and grow below.
struct Chebyshev {
  double edge;
  double top;

  double middle() const { return (top + edge) / 2; }
  double half_width() const { return (top - edge) / 2; }
  double argument(double eigenvalue) const { return (eigenvalue - middle()) / half_width(); }
  /// The logarithm of the growth with each degree.
  double rate(double eigenvalue) const;
};

/// One pass of filters over Ritz pairs, which damps all above the last of them.
class FilterPlan {
 public:
  /// `last_degree` is the highest of the pass before, or 0.
  FilterPlan(const Eigenvalues& pairs, const SpectrumEnds& ends, const EigenOptions& options,
             int last_degree);

  const Chebyshev& polynomials() const { return m_polynomials; }
  /// It is 0 if these have converged.
  int degree(Span vectors) const;
  /// Whether the last wanted eigenvalue is too near the edge for a pass to gain much.
  bool is_crowded() const;

 private:
  const Eigenvalues& m_pairs;
  const EigenOptions& m_options;
  Chebyshev m_polynomials;
  int m_highest_degree;
};

/// Of the wanted ones, or NaN if one is.
double worst_residual(const Eigenvalues& pairs, int count);

/// Watches the worst residual from pass to pass.
class Progress {
 public:
  void record(double worst);
  /// Passes since it last fell well below its least.
  int passes_without_gain() const { return m_passes; }

 private:
  double m_least = HUGE_VAL;
  int m_passes = 0;
};

}  // namespace quarkos::detail
