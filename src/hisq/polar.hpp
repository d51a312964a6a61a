#pragma once

/// \file
/// The polar decomposition V = W S of a 3 × 3 matrix, and its derivative, in closed form.
///
/// Everything follows from u, v and w, the elementary symmetric polynomials of the singular values.
/// They come from sums of positive terms, so equal or small singular values cost no digits beyond
/// the problem's own condition. There are no branches, so the same code runs on packs.

#include <quarkos/algebra/su3.hpp>

namespace quarkos::detail {

template <class T>
class Polar {
  using Matrix = ColorMatrix<T>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Polar(const Matrix& link) {
    const Matrix cofactors = conjugate_cofactors(link);
    const Complex<T> det = inner(row(cofactors, 0), row(link, 0));
    m_invariants[0] = norm2(link);
    m_invariants[1] = norm2(cofactors);
    m_invariants[2] = norm2(det);
    m_w = square_root(m_invariants[2]);

    // Newton's method on u² = I₁ + 2v, v² = I₂ + 2uw. It starts at most √3 too high, and the fixed
    // number of steps reaches double precision from there.
    const T two(2.0F);
    const auto v_of = [&](const T& u) { return square_root(fused(two * u, m_w, m_invariants[1])); };
    m_u = square_root(fused(two, v_of(square_root(T(3.0F) * m_invariants[0])), m_invariants[0]));
    for (int step = 0; step < 3; ++step) {
      m_v = v_of(m_u);
      const T excess = m_u * m_u - fused(two, m_v, m_invariants[0]);
      m_u = m_u - excess * m_v / (two * (m_u * m_v - m_w));
    }
    m_v = v_of(m_u);

    // Cayley-Hamilton: (uv − w) W = (u² − v) V + u w (V†)⁻¹ − V V†V.
    Matrix sum = ((m_u / m_w) * det) * cofactors - link * (adjoint(link) * link);
    add_scaled(sum, m_u * m_u - m_v, link);
    m_unitary = (T(1.0F) / (m_u * m_v - m_w)) * sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION const Matrix& unitary() const { return m_unitary; }

  /// I₁, I₂ or I₃: the elementary symmetric polynomials of the eigenvalues of V†V.
  KOKKOS_FORCEINLINE_FUNCTION const T& invariant(int degree) const {
    return m_invariants[degree - 1];
  }

  /// The G′ with Re tr(G′† dV) = Re tr(G† dW).
  ///
  /// It is W K, where S K + K S = C = W†G − G†W. By Cayley-Hamilton,
  /// 2 K (u S² + w) = S²C − S C S + C S² − u (S C − C S) + v C.
  KOKKOS_FORCEINLINE_FUNCTION Matrix pull_back(const Matrix& link, const Matrix& g) const {
    const Matrix half = adjoint(m_unitary) * g;
    const Matrix c = half - adjoint(half);
    const Matrix s = adjoint(m_unitary) * link;
    const Matrix sc = s * c;
    const Matrix ssc = s * sc;
    Matrix right_side = ssc - adjoint(ssc) - sc * s;
    add_scaled(right_side, -m_u, sc + adjoint(sc));
    add_scaled(right_side, m_v, c);

    Matrix factor = m_u * (s * s);
    add_scaled(factor, m_w, identity<T>());
    const Matrix cofactors = conjugate_cofactors(factor);
    // det(u S² + w) = w (uv − w)², which a sum over the entries would give with fewer digits.
    const T gap = m_u * m_v - m_w;
    return (T(0.5F) / (m_w * gap * gap)) * (m_unitary * right_side * adjoint(cofactors));
  }

 private:
  Matrix m_unitary;
  T m_invariants[3];
  T m_u, m_v, m_w;
};

}  // namespace quarkos::detail
