#include "solver/lanczos.hpp"

namespace quarkos::detail {
namespace {

/// Of `sign` times the matrix.
double largest_eigenvalue(double sign, const std::vector<double>& diagonal,
                          const std::vector<double>& beside) {
  // x is above all eigenvalues if x − T has only positive pivots.
  const auto is_above = [&](double x) {
    double pivot = HUGE_VAL;
    for (std::size_t i = 0; i < diagonal.size() && pivot > 0; ++i)
      pivot = x - sign * diagonal[i] - beside[i] * beside[i] / pivot;
    return pivot > 0;
  };
  double high = 0;
  for (std::size_t i = 0; i < diagonal.size(); ++i)
    high += std::fabs(diagonal[i]) + (i > 0 ? 2 * beside[i] : 0);
  double low = -high;
  constexpr int halvings = 48;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (is_above(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

SpectrumEnds spectrum_ends(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  return {-largest_eigenvalue(-1, diagonal, beside), largest_eigenvalue(1, diagonal, beside)};
}

}  // namespace quarkos::detail
