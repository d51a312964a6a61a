#pragma once

#include <span>

namespace quarkos {

struct Estimate {
  double mean;
  /// Of the mean. It allows for autocorrelation.
  double error;
  /// In entries of the series: 1/2 for independent ones. Trust it if the series is 50 times as
  /// long.
  double autocorrelation_time;
};

/// Of a Markov chain's measurements. What too short a series cannot tell is NaN.
Estimate estimate_mean(std::span<const double> series);

}  // namespace quarkos
