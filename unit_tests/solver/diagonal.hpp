#pragma once

/// \file
/// An operator whose spectrum is known.

#include <quarkos/kernel/for_each.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

/// The eigenvalue of a site is `lowest` plus its number, times `spacing`.
struct ScaleBySite {
  double lowest;
  double spacing;

  template <class X, class Out, class In>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const Out& out, const In& in) const {
    using T = typename X::Number;
    const T number = x.coordinate(0) + 4 * (x.coordinate(1) + 6 * x.coordinate(3));
    out.store(x, c,
              (detail::broadcast<T>(lowest) + detail::broadcast<T>(spacing) * number) * in(x, c));
  }
};

template <class F, bool Couples = false>
struct Diagonal {
  using field_type = F;
  static constexpr bool couples_components = Couples;

  ScaleBySite factors{0.0625, 0.125};
  std::vector<int> widths = {};

  void apply(const F& out, const F& in) {
    widths.push_back(in.components());
    for_each_site(DefaultSpace{}, "diagonal", all_values(out), write(out), read(in), factors);
  }

  template <class Value>
  plain::Array<Value> of(plain::Array<Value> x, double shift) const {
    for (const plain::Site& site : plain::all_sites(x.extents)) {
      const double factor =
          shift + factors.lowest + factors.spacing * (site[0] + 4 * (site[1] + 6 * site[3]));
      for (int c = 0; c < x.components; ++c) x(site, c) = factor * x(site, c);
    }
    return x;
  }
};

}  // namespace quarkos::test
