#include <quarkos/md/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace quarkos {

Estimate estimate_mean(std::span<const double> series) {
  const auto count = static_cast<double>(series.size());
  const double mean =
      series.empty() ? NAN : std::accumulate(series.begin(), series.end(), 0.0) / count;
  if (series.size() < 2) return {mean, NAN, NAN};
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < series.size(); ++i)
      sum += (series[i] - mean) * (series[i - lag] - mean);
    return sum / count;
  };
  const double variance = covariance(0);
  if (variance == 0) return {mean, 0, 0.5};

  // Beyond a window of six autocorrelation times, the sum would gain more noise than signal. The
  // largest partial sum counts, as a short series' own mean drags the later ones to zero.
  constexpr double window = 6;
  double sum = 0.5;
  double time = 0.5;
  for (std::size_t lag = 1; lag <= series.size() / 2 && static_cast<double>(lag) <= window * time;
       ++lag) {
    sum += covariance(lag) / variance;
    time = std::max(time, sum);
  }
  return {mean, std::sqrt(2 * time * variance / std::max(count - 2 * time, 1.0)), time};
}

}  // namespace quarkos
