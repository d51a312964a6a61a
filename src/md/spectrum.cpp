#include "md/spectrum.hpp"

#include <numeric>

namespace quarkos::detail {

double largest_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  // x is above all eigenvalues if x − T has only positive pivots.
  const auto is_above = [&](double x) {
    double pivot = HUGE_VAL;
    for (std::size_t i = 0; i < diagonal.size() && pivot > 0; ++i)
      pivot = x - diagonal[i] - beside[i] * beside[i] / pivot;
    return pivot > 0;
  };
  double low = 0;
  double high = std::accumulate(diagonal.begin(), diagonal.end(), 0.0);
  constexpr int halvings = 40;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (is_above(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace quarkos::detail
