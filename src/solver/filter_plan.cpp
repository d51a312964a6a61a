#include "solver/filter_plan.hpp"

#include <cmath>

#include "solver/attempt.hpp"

namespace quarkos::detail {
namespace {

/// A filter raises the lowest mode over the others by at most this, or it would drown them.
constexpr double largest_growth = 1e4;
/// Degrees rise by steps, so that a search which is stuck finds that out cheaply.
constexpr int first_degree = 16;
constexpr int longest_filter = 2000;
/// A filter aims so far below the tolerance.
constexpr double margin = 4;

int degree_for(double growth, double rate) {
  return static_cast<int>(std::fmin(std::ceil(std::acosh(growth) / rate), longest_filter));
}

}  // namespace

double Chebyshev::rate(double eigenvalue) const {
  return std::acosh(std::max(-argument(eigenvalue), 1.0));
}

FilterPlan::FilterPlan(const Eigenvalues& pairs, const SpectrumEnds& ends,
                       const EigenOptions& options, int last_degree)
    : m_pairs(pairs),
      m_options(options),
      m_polynomials{pairs.eigenvalues.back(), pairs.operator_norm} {
  // At first all Ritz values lie together, well above the lowest eigenvalue.
  const double lowest =
      std::min(ends.lowest, std::max(pairs.eigenvalues[0] - 2 * pairs.residuals[0], 0.0));
  m_highest_degree = std::min(degree_for(largest_growth, m_polynomials.rate(lowest)),
                              first_degree + 2 * last_degree);
}

int FilterPlan::degree(Span vectors) const {
  // The spare vectors keep pace with the last wanted ones.
  const int end = std::min(vectors.end, m_options.count);
  const int first = std::max(std::min(vectors.first, end - vectors.size()), 0);
  int degree = 0;
  for (int i = first; i < end; ++i) {
    const double excess = m_pairs.residuals[i] / m_options.tolerance;
    if (excess <= 1) continue;
    degree =
        std::max(degree, degree_for(margin * excess, m_polynomials.rate(m_pairs.eigenvalues[i])));
  }
  return std::min(degree, m_highest_degree);
}

bool FilterPlan::is_crowded() const {
  constexpr double fair_growth = 10;
  // A sloppy operator blurs a narrower gap, however high the degree.
  constexpr double least_gap = 1e-3;
  const double last = m_pairs.eigenvalues[m_options.count - 1];
  return last > (1 - least_gap) * m_polynomials.edge ||
         m_highest_degree * m_polynomials.rate(last) < std::acosh(fair_growth);
}

double worst_residual(const Eigenvalues& pairs, int count) {
  return largest({pairs.residuals.begin(), pairs.residuals.begin() + count});
}

void Progress::record(double worst) {
  constexpr double least_fall = 4;
  const bool gains = least_fall * worst < m_least;
  if (gains) m_least = worst;
  m_passes = gains ? 0 : m_passes + 1;
}

}  // namespace quarkos::detail
