#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

namespace quarkos::detail {

struct SpectrumEnds {
  double lowest;
  double largest;
};

/// Of a symmetric tridiagonal matrix. `beside[i]` joins i − 1 and i.
SpectrumEnds spectrum_ends(const std::vector<double>& diagonal, const std::vector<double>& beside);

/// Of the Hermitian operator `apply(out, in)`, by Lanczos' iteration in three fields. They lie
/// within the true ends. Where the spectrum is dense, 16 iterations come to 1% of its width from
/// them. A lone eigenvalue beyond is found better.
template <class Vector, class Apply>
SpectrumEnds spectrum_ends(const typename Vector::execution_space& exec, const Apply& apply,
                           int iterations, Vector previous, Vector current, const Vector& image) {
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
  return spectrum_ends(diagonal, beside);
}

}  // namespace quarkos::detail
