#include "support/plain_wilson.hpp"

namespace quarkos::plain {
namespace {

constexpr Number i{0, 1};

/// The array whose values are `value(x, component)`.
template <class Value>
Spinors tabulated(Spinors like, const Value& value) {
  for (const Site& x : all_sites(like.extents)) {
    for (int c = 0; c < like.components; ++c) like(x, c) = value(x, c);
  }
  return like;
}

}  // namespace

Spinor gamma(int mu, const Spinor& psi) {
  static const Number matrices[4][4][4] = {
      {{0, 0, 0, i}, {0, 0, i, 0}, {0, -i, 0, 0}, {-i, 0, 0, 0}},
      {{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
      {{0, 0, i, 0}, {0, 0, 0, -i}, {-i, 0, 0, 0}, {0, i, 0, 0}},
      {{0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}}};
  Spinor product;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      const Number entry = matrices[mu][row][column];
      for (int color = 0; color < 3 && entry != 0.0; ++color)
        product(row, color) += entry * psi(column, color);
    }
  }
  return product;
}

Spinor gamma5(const Spinor& psi) { return gamma(0, gamma(1, gamma(2, gamma(3, psi)))); }

Spinors wilson_hop(const Links& links, const Spinors& in, bool dagger) {
  const double sign = dagger ? -1 : 1;
  return tabulated(in, [&](const Site& x, int c) {
    Spinor sum;
    for (int mu = 0; mu < 4; ++mu) {
      const Site behind = shifted(x, mu, -1);
      const Spinor forward = links(x, mu) * in(shifted(x, mu), c);
      const Spinor backward = plain::dagger(links(behind, mu)) * in(behind, c);
      sum = sum + forward + -sign * gamma(mu, forward) + backward + sign * gamma(mu, backward);
    }
    return sum;
  });
}

Spinors twisted(const Spinors& in, double a, double b, double c, bool doublet) {
  return tabulated(in, [&](const Site& x, int flavor) {
    const bool second = doublet && flavor % 2 == 1;
    Spinor sum = in(x, flavor) + i * (second ? -b : b) * gamma5(in(x, flavor));
    if (doublet) sum = sum + c * in(x, second ? flavor - 1 : flavor + 1);
    return a * sum;
  });
}

Spinors fifth_hop(const Spinors& in, double mass, bool dagger) {
  const double sign = dagger ? -1 : 1;
  const int last = in.components - 1;
  return tabulated(in, [&](const Site& x, int s) {
    const Spinor next = s == last ? -mass * in(x, 0) : in(x, s + 1);
    const Spinor previous = s == 0 ? -mass * in(x, last) : in(x, s - 1);
    return next + -sign * gamma5(next) + previous + sign * gamma5(previous);
  });
}

Spinors gauge_transformed(Spinors spinors, const Array<Matrix>& omega) {
  for (const Site& x : all_sites(spinors.extents)) {
    for (int c = 0; c < spinors.components; ++c) spinors(x, c) = omega(x) * spinors(x, c);
  }
  return spinors;
}

}  // namespace quarkos::plain
