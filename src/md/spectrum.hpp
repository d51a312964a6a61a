#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

namespace quarkos::detail {

/// Of a symmetric tridiagonal matrix with no negative eigenvalue. `beside[i]` joins i − 1 and i.
double largest_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside);

/// Of the positive operator `apply(out, in)`, by Lanczos' iteration in three fields. It is a lower
/// bound, and about 1% short where the spectrum is dense. A lone eigenvalue above is found better.
template <class Vector, class Apply>
double largest_eigenvalue(const typename Vector::execution_space& exec, const Apply& apply,
                          Vector previous, Vector current, const Vector& image) {
  constexpr int iterations = 16;
  std::vector<double> diagonal;
  std::vector<double> beside;
  fill_gaussian(exec, current, /*seed=*/0);
  scale(exec, previous, 0, current);
  for (int i = 0; i < iterations; ++i) {
    const double norm = std::sqrt(norm2(exec, current));
    if (norm == 0) break;
    beside.push_back(norm);
    scale(exec, current, 1 / norm, current);
    apply(image, current);
    diagonal.push_back(inner_product(exec, current, image).real());
    axpby(exec, previous, 1, image, -norm, previous);
    axpy(exec, previous, -diagonal.back(), current);
    std::swap(previous, current);
  }
  return largest_eigenvalue(diagonal, beside);
}

}  // namespace quarkos::detail
