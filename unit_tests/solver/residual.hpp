#pragma once

#include <cmath>

#include "support/fields.hpp"

namespace quarkos::test {

/// ‖b − image‖ / ‖b‖
template <class Value>
double relative_residual(const plain::Array<Value>& image, const plain::Array<Value>& b) {
  const auto r = added(b, -1, image);
  return std::sqrt(dot(r, r).real() / dot(b, b).real());
}

template <class RealType, class SloppyType>
struct Mix {
  using Real = RealType;
  using Sloppy = SloppyType;
  static constexpr double tolerance = std::is_same_v<Real, double> ? 1e-11 : 2e-5;
  /// What rounding in `Real` may add to a residual that is found in double.
  static constexpr double slack = std::is_same_v<Real, double> ? 1e-14 : 3e-6;
};

using Mixes = testing::Types<Mix<double, double>, Mix<double, float>, Mix<double, Half>,
                             Mix<float, float>, Mix<float, Half>>;

}  // namespace quarkos::test
