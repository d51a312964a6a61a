#pragma once

/// \file
/// What an eigensolver is asked for, and the numbers that it finds.

#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <string>
#include <vector>

namespace quarkos {

struct EigenOptions {
  int count;
  /// For ‖A v − λ v‖ of each mode, which also bounds the error of λ.
  double tolerance = 1e-10;
  /// Times that the operator may be applied to each vector.
  int max_iterations = 100000;

  /// The vectors that go through the operator together.
  static constexpr int block = 12;

  /// The vectors that the search starts with.
  std::int64_t subspace() const {
    return (std::int64_t{count} + std::max(count / 4, block / 2) + block - 1) / block * block;
  }
};

/// A tolerance at which modes deflate about as well as exact ones.
inline constexpr double deflation_tolerance = 1e-6;

struct Eigenvalues {
  /// In ascending order, each as often as it occurs.
  std::vector<double> eigenvalues;
  /// ‖A v − λ v‖ of each, or a bound on it once the vectors are rounded.
  std::vector<double> residuals;
  /// A little above the largest eigenvalue of A.
  double operator_norm = 0;
  /// Words for the operator, such as its links and Naik ε. Files keep them, and errors quote them.
  std::string origin = {};
};

namespace detail {

inline Eigenvalues after_rounding(Eigenvalues numbers) {
  for (double& residual : numbers.residuals) residual += FLT_EPSILON / 2 * numbers.operator_norm;
  return numbers;
}

}  // namespace detail
}  // namespace quarkos
