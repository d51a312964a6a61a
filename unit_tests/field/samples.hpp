#pragma once

/// \file
/// Plain arrays whose values make a misplaced or mangled link show.

#include <cmath>
#include <complex>
#include <limits>
#include <vector>

#include <quarkos/field/conventions.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

/// Each real part is the number of its site and component, and each imaginary part that of its
/// entry. Single precision holds them exactly.
template <class Value = plain::Matrix>
plain::Array<Value> labelled(const plain::Site& extents, int components) {
  plain::Array<Value> array(extents, components);
  double label = 0;
  for (Value& value : array.values) {
    double entry_number = 0;
    ++label;
    for (plain::Number& entry : value.entries) entry = {label, ++entry_number};
  }
  return array;
}

template <class Value>
Value not_a_number() {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  Value value;
  value.entries.fill({nan, nan});
  return value;
}

template <class Value>
bool is_not_a_number(const Value& value) {
  bool all = true;
  for (const plain::Number& z : value.entries) {
    all = all && std::isnan(z.real()) && std::isnan(z.imag());
  }
  return all;
}

/// Gram-Schmidt on the first two rows, in extended precision.
inline plain::Matrix gram_schmidt(const plain::Matrix& m) {
  using Wide = std::complex<long double>;
  Wide rows[2][3];
  for (int i = 0; i < 2; ++i) {
    Wide overlap = 0;
    for (int j = 0; j < 3; ++j) rows[i][j] = m(i, j);
    for (int j = 0; j < 3 && i == 1; ++j) overlap += std::conj(rows[0][j]) * rows[1][j];
    long double square = 0;
    for (int j = 0; j < 3; ++j) square += std::norm(rows[i][j] -= overlap * rows[0][j]);
    for (Wide& entry : rows[i]) entry /= std::sqrt(square);
  }
  plain::Matrix u;
  for (int j = 0; j < 3; ++j) {
    const int k = (j + 1) % 3;
    const int l = (j + 2) % 3;
    u(0, j) = plain::Number(rows[0][j]);
    u(1, j) = plain::Number(rows[1][j]);
    u(2, j) = plain::Number(std::conj(rows[0][k] * rows[1][l] - rows[0][l] * rows[1][k]));
  }
  return u;
}

/// SU(3) matrices at which the usual 8-real form, or this library's choice of pivot, is singular.
inline std::vector<plain::Matrix> singular_su3() {
  const plain::Number i{0, 1};
  return {plain::unit_matrix(),          plain::diagonal(1, -1, -1),
          plain::diagonal(-1, -1, 1),    plain::diagonal(-1, 1, -1),
          plain::diagonal(i, -i, 1),     {{0, 1, 0, 1, 0, 0, 0, 0, -1}},
          {{0, 0, 1, 1, 0, 0, 0, 1, 0}}, {{0, i, 0, 0, 0, -i, 1, 0, 0}}};
}

/// Links from all over SU(3), or U(3). Every third lies on or near a singular matrix.
inline plain::Links unitary_links(const plain::Site& extents, bool with_determinant = false) {
  plain::Links links = plain::random_matrices(extents, 4, 11);
  const auto singular = singular_su3();
  for (std::size_t n = 0; n < links.values.size(); ++n) {
    plain::Matrix& link = links.values[n];
    const double angle = with_determinant ? 2 * std::acos(-1.0) * link(2, 2).real() : 0;
    if (n % 3 == 0) {
      const double nearness = std::pow(10.0, -static_cast<double>(n % 19));
      link = singular[n % singular.size()] + (n % 19 == 0 ? 0 : nearness) * link;
    }
    link = gram_schmidt(link);
    const double flip = with_determinant && n % 2 == 0 ? -1 : 1;
    const plain::Number phase = flip * std::polar(1.0, n % 5 == 0 ? 0 : angle);
    for (int j = 0; j < 3; ++j) link(2, j) *= phase;
  }
  return links;
}

/// The links with the factors that `conventions` declare, worked out by walking along each link.
inline plain::Links with_conventions(plain::Links links, const LinkConventions& conventions) {
  if (conventions.staggered_phases) links = plain::with_phases(links, false);
  for (const plain::Site& x : plain::all_sites(links.extents)) {
    double temporal = conventions.scale;
    for (int t = x[3] + 1; t <= x[3] + conventions.hops; ++t) {
      const bool crosses = t % links.extents[3] == 0;
      if (crosses && conventions.time_boundary == TimeBoundary::antiperiodic) temporal *= -1;
    }
    for (int mu = 0; mu < 4; ++mu) {
      links(x, mu) =
          (mu == 3 ? temporal : conventions.scale / conventions.anisotropy) * links(x, mu);
    }
  }
  return links;
}

/// The largest distance between `expected` and what `values.get(x, c)` gives on this rank, out to
/// `border`. It is NaN if any value is.
template <class Values>
double local_distance(const FieldBase& field, const Values& values, const plain::Links& expected,
                      const Coords& border = {}) {
  double largest = 0;
  for_each_value(field, border, [&](const Coords& x, const plain::Site& global, int c) {
    const double distance = plain::distance(values.get(x, c), expected(global, c));
    if (std::isnan(distance) || distance > largest) largest = distance;
  });
  return largest;
}

}  // namespace quarkos::test
