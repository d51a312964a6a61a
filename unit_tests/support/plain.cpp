#include "support/plain.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace quarkos::plain {
namespace {

template <class Value, class Entry>
Value from_entries(const Entry& entry) {
  Value value;
  for (std::size_t i = 0; i < value.entries.size(); ++i) value.entries[i] = entry(i);
  return value;
}

template <class Value>
Array<Value> random_array(const Site& extents, int components, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> uniform(-0.5, 0.5);
  Array<Value> array(extents, components);
  for (Value& value : array.values) {
    for (Number& entry : value.entries) entry = Number{uniform(generator), uniform(generator)};
  }
  return array;
}

/// std::complex's own product also rescues infinities, which makes it several times slower.
Number times(Number a, Number b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

double larger_or_nan(double a, double b) { return std::isnan(a) || a > b ? a : b; }

template <class Value>
double value_distance(const Value& a, const Value& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.entries.size(); ++i) {
    largest = larger_or_nan(largest, std::abs(a.entries[i] - b.entries[i]));
  }
  return largest;
}

template <class Value>
double array_distance(const Array<Value>& a, const Array<Value>& b) {
  if (a.extents != b.extents || a.components != b.components) {
    return std::numeric_limits<double>::infinity();
  }
  double largest = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    largest = larger_or_nan(largest, value_distance(a.values[i], b.values[i]));
  }
  return largest;
}

Number cofactor(const Matrix& a, int i, int j) {
  return a((i + 1) % 3, (j + 1) % 3) * a((i + 2) % 3, (j + 2) % 3) -
         a((i + 1) % 3, (j + 2) % 3) * a((i + 2) % 3, (j + 1) % 3);
}

}  // namespace

Matrix diagonal(Number a, Number b, Number c) { return {{a, 0, 0, 0, b, 0, 0, 0, c}}; }

Matrix unit_matrix() { return diagonal(1, 1, 1); }

Matrix operator+(const Matrix& a, const Matrix& b) {
  return from_entries<Matrix>([&](int i) { return a.entries[i] + b.entries[i]; });
}

Matrix operator-(const Matrix& a, const Matrix& b) { return a + -1.0 * b; }

Matrix operator*(Number factor, const Matrix& a) {
  return from_entries<Matrix>([&](int i) { return times(factor, a.entries[i]); });
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      product(i, j) = times(a(i, 0), b(0, j)) + times(a(i, 1), b(1, j)) + times(a(i, 2), b(2, j));
  }
  return product;
}

Matrix dagger(const Matrix& a) {
  return from_entries<Matrix>([&](int i) { return std::conj(a(i % 3, i / 3)); });
}

Number trace(const Matrix& a) { return a(0, 0) + a(1, 1) + a(2, 2); }

Number determinant(const Matrix& a) {
  return a(0, 0) * cofactor(a, 0, 0) + a(0, 1) * cofactor(a, 0, 1) + a(0, 2) * cofactor(a, 0, 2);
}

Matrix inverse(const Matrix& a) {
  const Number det = determinant(a);
  return from_entries<Matrix>([&](int i) { return cofactor(a, i % 3, i / 3) / det; });
}

Matrix exponential(const Matrix& a) {
  constexpr int terms = 40;  // enough for a norm of 5
  Matrix sum = unit_matrix();
  for (int n = terms; n > 0; --n) sum = unit_matrix() + (1.0 / n) * (a * sum);
  return sum;
}

Matrix traceless_antihermitian(const Matrix& a) {
  const Matrix difference = a - dagger(a);
  return 0.5 * difference - (trace(difference) / 6.0) * unit_matrix();
}

Vector operator+(const Vector& a, const Vector& b) {
  return from_entries<Vector>([&](int i) { return a.entries[i] + b.entries[i]; });
}

Vector operator*(Number factor, const Vector& a) {
  return from_entries<Vector>([&](int i) { return factor * a.entries[i]; });
}

Vector operator*(const Matrix& a, const Vector& b) {
  return from_entries<Vector>([&](int i) {
    return a(i, 0) * b.entries[0] + a(i, 1) * b.entries[1] + a(i, 2) * b.entries[2];
  });
}

Number dot(const Vector& a, const Vector& b) {
  Number sum = 0;
  for (int i = 0; i < 3; ++i) sum += std::conj(a.entries[i]) * b.entries[i];
  return sum;
}

Spinor operator+(const Spinor& a, const Spinor& b) {
  return from_entries<Spinor>([&](int i) { return a.entries[i] + b.entries[i]; });
}

Spinor operator*(Number factor, const Spinor& a) {
  return from_entries<Spinor>([&](int i) { return factor * a.entries[i]; });
}

Spinor operator*(const Matrix& a, const Spinor& b) {
  Spinor product;
  for (int spin = 0; spin < 4; ++spin) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) product(spin, i) += a(i, j) * b(spin, j);
    }
  }
  return product;
}

Site shifted(Site x, int axis, int steps) {
  x[axis] += steps;
  return x;
}

double parity_sign(const Site& x) { return (x[0] + x[1] + x[2] + x[3]) % 2 == 0 ? 1 : -1; }

std::vector<Site> all_sites(const Site& extents) {
  std::vector<Site> sites;
  for (int t = 0; t < extents[3]; ++t) {
    for (int z = 0; z < extents[2]; ++z) {
      for (int y = 0; y < extents[1]; ++y) {
        for (int x = 0; x < extents[0]; ++x) sites.push_back({x, y, z, t});
      }
    }
  }
  return sites;
}

Array<Matrix> random_matrices(const Site& extents, int components, unsigned seed) {
  return random_array<Matrix>(extents, components, seed);
}

Vectors random_vectors(const Site& extents, int components, unsigned seed) {
  return random_array<Vector>(extents, components, seed);
}

Spinors random_spinors(const Site& extents, int components, unsigned seed) {
  return random_array<Spinor>(extents, components, seed);
}

Array<Matrix> random_su3(const Site& extents, int components, unsigned seed, double roughness) {
  Array<Matrix> array = random_matrices(extents, components, seed);
  for (Matrix& m : array.values) m = exponential(roughness * traceless_antihermitian(m));
  return array;
}

Links with_phases(Links links, bool antiperiodic) {
  for (const Site& site : all_sites(links.extents)) {
    const auto [x, y, z, t] = site;
    const bool wraps = antiperiodic && t == links.extents[3] - 1;
    const std::array<int, 4> exponents{t, t + x, t + x + y, wraps ? 1 : 0};
    for (int mu = 0; mu < 4; ++mu) {
      if (exponents[mu] % 2 == 1) links(site, mu) = -1.0 * links(site, mu);
    }
  }
  return links;
}

double distance(const Matrix& a, const Matrix& b) { return value_distance(a, b); }
double distance(const Array<Matrix>& a, const Array<Matrix>& b) { return array_distance(a, b); }
double distance(const Vectors& a, const Vectors& b) { return array_distance(a, b); }
double distance(const Spinors& a, const Spinors& b) { return array_distance(a, b); }

}  // namespace quarkos::plain
