#pragma once

/// \file
/// Whole-lattice arrays and algebra in std::complex, which share no code with the library.

#include <array>
#include <complex>
#include <cstddef>
#include <vector>

namespace quarkos::plain {

using Number = std::complex<double>;
using Site = std::array<int, 4>;

struct Matrix {
  std::array<Number, 9> entries{};

  Number& operator()(int row, int column) { return entries[3 * row + column]; }
  const Number& operator()(int row, int column) const { return entries[3 * row + column]; }
  friend bool operator==(const Matrix&, const Matrix&) = default;
};

struct Vector {
  std::array<Number, 3> entries{};
  friend bool operator==(const Vector&, const Vector&) = default;
};

struct Spinor {
  std::array<Number, 12> entries{};

  Number& operator()(int spin, int color) { return entries[4 * color + spin]; }
  const Number& operator()(int spin, int color) const { return entries[4 * color + spin]; }
  friend bool operator==(const Spinor&, const Spinor&) = default;
};

Matrix diagonal(Number a, Number b, Number c);
Matrix unit_matrix();
Matrix operator+(const Matrix& a, const Matrix& b);
Matrix operator-(const Matrix& a, const Matrix& b);
Matrix operator*(Number factor, const Matrix& a);
Matrix operator*(const Matrix& a, const Matrix& b);
Matrix dagger(const Matrix& a);
Number trace(const Matrix& a);
Number determinant(const Matrix& a);
Matrix inverse(const Matrix& a);
Matrix exponential(const Matrix& a);
Matrix traceless_antihermitian(const Matrix& a);

Vector operator+(const Vector& a, const Vector& b);
Vector operator*(Number factor, const Vector& a);
Vector operator*(const Matrix& a, const Vector& b);
Number dot(const Vector& a, const Vector& b);

Spinor operator+(const Spinor& a, const Spinor& b);
Spinor operator*(Number factor, const Spinor& a);
Spinor operator*(const Matrix& a, const Spinor& b);

Site shifted(Site x, int axis, int steps = 1);
/// (−1)^(x + y + z + t)
double parity_sign(const Site& x);
/// Every site, with x fastest.
std::vector<Site> all_sites(const Site& extents);

/// `components` values at each site of a periodic lattice.
template <class Value>
struct Array {
  Site extents;
  int components;
  std::vector<Value> values;

  Array(const Site& extents, int components, const Value& value = {})
      : extents(extents),
        components(components),
        values(std::size_t{1} * extents[0] * extents[1] * extents[2] * extents[3] * components,
               value) {}

  Value& operator()(const Site& x, int component = 0) { return values[index(x, component)]; }
  const Value& operator()(const Site& x, int component = 0) const {
    return values[index(x, component)];
  }

  std::size_t index(const Site& x, int component) const {
    std::size_t site = 0;
    for (int axis = 3; axis >= 0; --axis) {
      const int n = extents[axis];
      site = site * n + (x[axis] % n + n) % n;
    }
    return site * components + component;
  }
};

using Links = Array<Matrix>;
using Vectors = Array<Vector>;
using Spinors = Array<Spinor>;

/// a + factor b
template <class Value>
Array<Value> added(Array<Value> a, Number factor, const Array<Value>& b) {
  for (std::size_t i = 0; i < a.values.size(); ++i)
    a.values[i] = a.values[i] + factor * b.values[i];
  return a;
}

/// Σ a†b
template <class Value>
Number dot(const Array<Value>& a, const Array<Value>& b) {
  Number sum = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    for (std::size_t j = 0; j < a.values[i].entries.size(); ++j) {
      sum += std::conj(a.values[i].entries[j]) * b.values[i].entries[j];
    }
  }
  return sum;
}

/// Zero where x + y + z + t, plus the component if `in_5d`, does not have this parity.
template <class Value>
Array<Value> on_parity(Array<Value> array, int parity, bool in_5d = false) {
  for (const Site& x : all_sites(array.extents)) {
    for (int c = 0; c < array.components; ++c) {
      if ((x[0] + x[1] + x[2] + x[3] + (in_5d ? c : 0)) % 2 != parity) array(x, c) = {};
    }
  }
  return array;
}

/// Real and imaginary parts uniform in (−1/2, 1/2).
Array<Matrix> random_matrices(const Site& extents, int components, unsigned seed);
Vectors random_vectors(const Site& extents, int components, unsigned seed);
Spinors random_spinors(const Site& extents, int components, unsigned seed);
/// The exponentials of `roughness` times random traceless anti-Hermitian matrices.
Array<Matrix> random_su3(const Site& extents, int components, unsigned seed, double roughness = 1);

/// The links times η and, if asked, the sign of an antiperiodic time boundary.
Links with_phases(Links links, bool antiperiodic = true);

/// The largest difference between two entries, or NaN if any is.
double distance(const Matrix& a, const Matrix& b);
double distance(const Array<Matrix>& a, const Array<Matrix>& b);
double distance(const Vectors& a, const Vectors& b);
double distance(const Spinors& a, const Spinors& b);

}  // namespace quarkos::plain
