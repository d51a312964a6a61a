#pragma once

/// \file
/// Some codes save their links with the fermions' antiperiodic boundary in them, and do not say so.
/// As −1 is not in SU(3), the determinants show it.

#include <quarkos/core/su3.hpp>
#include <quarkos/field/field.hpp>
#include <quarkos/lattice/sweep.hpp>

namespace quarkos::detail {

/// Counts the links whose determinant is not what the sign would give.
template <class Links>
struct CountOtherDeterminants {
  Links links;
  int last_time;  ///< of the whole lattice, as a local coordinate

  KOKKOS_FUNCTION Kokkos::Array<double, 1> operator()(const Coords& x) const {
    double others = 0;
    QUARKOS_KEEP_LOOP
    for (int mu = 0; mu < 4; ++mu) {
      const auto found = determinant(convert<double>(links(x, mu)));
      const double off = found.re - (mu == 3 && x[3] == last_time ? -1 : 1);
      if (!(off * off + found.im * found.im < 1e-6)) ++others;
    }
    return {others};
  }
};

template <class Links, class Real>
struct NegateTimeLinks {
  Links links;

  KOKKOS_FUNCTION void operator()(const Coords& x, int /*task*/) const {
    links.store(x, 3, Real(-1) * links(x, 3));
  }
};

/// Returns whether there was one. Collective.
template <class Links>
bool remove_boundary_sign(const typename Links::execution_space& exec, const Links& links) {
  using Accessor = typename Links::raw_accessor_type;
  const Lattice& lattice = links.lattice();
  const Geometry& geometry = lattice.geometry();
  const int last_time = geometry.extents[3] - 1 - geometry.origin[3];
  const auto has_sign_in = [&](const Box& box) {
    return sum_over_sites<1>(
               exec, lattice,
               {"quarkos::io::find_boundary_sign", {4 * 64, 4 * record_bytes<Links>}}, {box},
               CountOtherDeterminants<Accessor>{links.raw_accessor(), last_time})[0] == 0;
  };
  // Each rank's last slice is enough to clear an ordinary field.
  const Box last_slice = geometry.face(Axis::t, Side::upper).box;
  if (!has_sign_in(last_slice) || !has_sign_in(geometry.local_box())) return false;
  if (last_slice.lower[3] == last_time) {
    for_each_site(
        exec, lattice, {"quarkos::io::remove_boundary_sign", {18, 2 * record_bytes<Links>}},
        {last_slice}, NegateTimeLinks<Accessor, typename Links::real_type>{links.raw_accessor()});
  }
  return true;
}

}  // namespace quarkos::detail
