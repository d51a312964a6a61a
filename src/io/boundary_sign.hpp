#pragma once

/// \file
/// Some codes save their links with the fermions' antiperiodic boundary in them, and do not say so.
/// As −1 is not in SU(3), the determinants show it.

#include <quarkos/algebra/su3.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos::detail {

/// −1 for the time links of the last slice.
template <class X>
KOKKOS_FORCEINLINE_FUNCTION typename X::Number boundary_sign(const X& x, int mu, int last_time) {
  return select(x.coordinate(3) == last_time && mu == 3, -1, 1);
}

/// Counts the links whose determinant is not what the sign would give.
struct CountOtherDeterminants {
  int last_time;

  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, int mu, const U& u) const {
    const auto found = determinant(u(x, mu));
    const auto off = found.re - boundary_sign(x, mu, last_time);
    return select(off * off + found.im * found.im < 1e-6, 0, 1);
  }
};

struct RemoveBoundarySign {
  int last_time;

  template <class X, class U>
  KOKKOS_FUNCTION void operator()(const X& x, const U& u) const {
    u.store(x, 3, boundary_sign(x, 3, last_time) * u(x, 3));
  }
};

/// Returns whether there was one. Collective.
template <class Links>
bool remove_boundary_sign(const typename Links::execution_space& exec, const Links& links) {
  const Lattice& lattice = links.lattice();
  const int last_time = lattice.extents()[3] - 1;
  const auto has_sign_in = [&](const Box& box) {
    return sum_sites(exec, {"quarkos::io::find_boundary_sign", {4 * 64}},
                     Domain<true>{lattice, {.box = box, .tasks = 4}}, read(links),
                     CountOtherDeterminants{last_time}) == 0;
  };
  // Each rank's last slice is enough to clear an ordinary field.
  const Box last_slice = lattice.geometry().face(Axis::t, Side::upper).box;
  if (!has_sign_in(last_slice) || !has_sign_in(lattice.geometry().local_box())) return false;
  for_each_site(exec, {"quarkos::io::remove_boundary_sign", {18, 2 * record_bytes<Links>}},
                Domain<false>{lattice, {last_slice}}, update(links), RemoveBoundarySign{last_time});
  return true;
}

}  // namespace quarkos::detail
