#pragma once

/// \file
/// From measured numbers to scales, masses and errors. What the numbers cannot tell is NaN.

#include <functional>
#include <vector>

namespace quarkos {

/// The values at `points`, each by the cubic through the four nearest of `xs`, which rise.
std::vector<double> interpolate(const std::vector<double>& xs, const std::vector<double>& ys,
                                std::vector<double> points);

/// With F = t² E, the first solutions of F(t0) = 0.3, and of t F′(t) = 0.3 at t = w0².
struct FlowScales {
  double t0;
  double w0;
};

FlowScales flow_scales(const std::vector<double>& t, const std::vector<double>& energy);

/// For each t below T/2, the m for which cosh(m (T/2 − t)) falls from t to t + 1 as the correlator
/// does, once that is folded about T/2.
std::vector<double> effective_masses(const std::vector<double>& correlator);

struct Jackknife {
  std::vector<double> values;
  std::vector<double> errors;
};

/// `derive` of the mean of the samples, or without it that mean. The errors come from leaving out
/// each of so many bins of consecutive samples, whose sizes differ by at most one.
Jackknife jackknife(
    const std::vector<std::vector<double>>& samples, int bins,
    const std::function<std::vector<double>(const std::vector<double>&)>& derive = {});

}  // namespace quarkos
