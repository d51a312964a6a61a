#pragma once

/// \file
/// The projection and its derivative from a singular value decomposition, for the few links that
/// are nearly singular or filtered.

#include <cfloat>
#include <cmath>

#include <quarkos/algebra/su3.hpp>

namespace quarkos::detail {

/// V = A diag(σ) B†, by one-sided Jacobi rotations, which keep small σ accurate.
class Svd {
  using Matrix = ColorMatrix<double>;

 public:
  KOKKOS_INLINE_FUNCTION explicit Svd(const Matrix& link)
      : m_left(link), m_right(identity<double>()) {
    constexpr int most_sweeps = 30;  // convergence is quadratic, and takes about 4
    bool rotated = true;
    for (int sweep = 0; rotated && sweep < most_sweeps; ++sweep) {
      rotated = false;
      QUARKOS_KEEP_LOOP
      for (int p = 0; p < 3; ++p) rotated |= make_orthogonal(p, (p + 1) % 3);
    }
    for (int j = 0; j < 3; ++j) {
      m_values[j] = std::sqrt(column_product(j, j).re);
      for (int i = 0; i < 3; ++i) m_left(i, j) = (1 / m_values[j]) * m_left(i, j);
    }
  }

  KOKKOS_INLINE_FUNCTION double smallest() const {
    return std::fmin(m_values[0], std::fmin(m_values[1], m_values[2]));
  }
  KOKKOS_INLINE_FUNCTION double largest() const {
    return std::fmax(m_values[0], std::fmax(m_values[1], m_values[2]));
  }

  KOKKOS_INLINE_FUNCTION Matrix unitary() const { return m_left * adjoint(m_right); }

  /// The G′ with Re tr(G′† dV) = Re tr(G† d[V (V†V + shift)^(−1/2)]).
  KOKKOS_INLINE_FUNCTION Matrix pull_back(const Matrix& g, double shift) const {
    const Matrix rotated = adjoint(m_left) * g * m_right;
    double s[3];
    for (int i = 0; i < 3; ++i) s[i] = std::sqrt(m_values[i] * m_values[i] + shift);
    const auto pulled = tabulate<Matrix>([&](int i, int j) {
      return (1 / (s[i] * s[j] * (s[i] + s[j]))) *
             ((shift + s[i] * s[j]) * rotated(i, j) -
              (m_values[i] * m_values[j]) * conj(rotated(j, i)));
    });
    return m_left * pulled * adjoint(m_right);
  }

 private:
  KOKKOS_INLINE_FUNCTION Complex<double> column_product(int p, int q) const {
    Complex<double> sum{};
    for (int i = 0; i < 3; ++i) add_product(sum, conj(m_left(i, p)), m_left(i, q));
    return sum;
  }

  /// Rotates columns p and q. False if they were orthogonal already.
  KOKKOS_INLINE_FUNCTION bool make_orthogonal(int p, int q) {
    const double pp = column_product(p, p).re;
    const double qq = column_product(q, q).re;
    const Complex<double> pq = column_product(p, q);
    const double overlap = std::sqrt(norm2(pq));
    if (!(overlap > 2 * DBL_EPSILON * std::sqrt(pp * qq))) return false;

    const double cotangent = (qq - pp) / (2 * overlap);  // of twice the angle
    const double tangent = std::copysign(1.0, cotangent) /
                           (std::fabs(cotangent) + std::sqrt(1 + cotangent * cotangent));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const Complex<double> sine = (cosine * tangent / overlap) * pq;
    const auto rotate = [&](Matrix& m) {
      for (int i = 0; i < 3; ++i) {
        const Complex<double> first = m(i, p);
        m(i, p) = cosine * first - conj(sine) * m(i, q);
        m(i, q) = cosine * m(i, q) + sine * first;
      }
    };
    rotate(m_left);
    rotate(m_right);
    return true;
  }

  Matrix m_left;
  Matrix m_right;
  double m_values[3] = {};
};

}  // namespace quarkos::detail
