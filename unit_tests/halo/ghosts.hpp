#pragma once

/// \file
/// The shapes of halo that the tests ask for, and how they check the ghosts.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <quarkos/halo/halo.hpp>

#include "field/samples.hpp"

namespace quarkos::test {

/// Whether a value is local, or a ghost that the options ask for.
KOKKOS_INLINE_FUNCTION bool is_wanted(const HaloOptions& options, const Geometry& geometry,
                                      const Coords& x, int component) {
  int faces = 0;
  for (int axis = 0; axis < 4; ++axis) {
    const int extent = geometry.local_extents[axis];
    if (0 <= x[axis] && x[axis] < extent) continue;
    if (x[axis] < -options.below[axis] || x[axis] >= extent + options.above[axis]) return false;
    if (options.along_axis_only && component != axis) return false;
    ++faces;
  }
  if (faces == 0) return true;
  if (!covers(options.parity, geometry.parity(x))) return false;
  return options.corners == Corners::all || faces <= (options.corners == Corners::diagonal ? 2 : 1);
}

/// A user's kernel that reads all that a halo offers.
template <class Out, class Ghosted>
struct ReadGhosts {
  Out out;
  Ghosted ghosted;
  HaloOptions options;
  Geometry geometry;
  Box box;
  int components;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords x = box.site(site);
    for (int c = 0; c < components; ++c) {
      if (is_wanted(options, geometry, x, c)) out.store(x, c, ghosted(x, c));
    }
  }
};

inline constexpr plain::Site extents{6, 4, 2, 12};
inline constexpr Coords deepest{3, 1, 3, 1};

template <class F>
void read_ghosts(const F& out, const Halo<F>& halo, const F& in, const HaloOptions& options) {
  const Geometry& geometry = in.lattice().geometry();
  const Box box = geometry.local_box().grown(out.border());
  Kokkos::parallel_for(
      "test::read_ghosts", Kokkos::RangePolicy<typename F::execution_space>(0, box.volume()),
      ReadGhosts<typename F::accessor_type, typename Halo<F>::accessor_type>{
          out.accessor(), halo.accessor(in), options, geometry, box, in.components()});
  Kokkos::fence();
}

/// Counts the wanted values that are not those of their global site, and the others that are not
/// NaN any more.
template <class Values, class Value>
int wrong_values(const FieldBase& field, const Values& values, const plain::Array<Value>& expected,
                 const HaloOptions& options) {
  int wrong = 0;
  for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
    const bool wanted = is_wanted(options, field.lattice().geometry(), x, c);
    const Value value = values.get(x, c);
    if (wanted ? value != expected(global, c) : !is_not_a_number(value)) ++wrong;
  });
  return wrong;
}

inline std::string describe(const HaloOptions& options) {
  return detail::concatenate("below ", options.below, ", above ", options.above, ", corners ",
                             static_cast<int>(options.corners), ", ", options.parity,
                             options.along_axis_only ? ", along the axis" : "");
}

/// The border that just holds the ghosts.
inline Coords border_for(const HaloOptions& options) {
  Coords border{};
  for (int axis = 0; axis < 4; ++axis) {
    border[axis] = std::max(options.below[axis], options.above[axis]);
  }
  return border;
}

inline std::vector<HaloOptions> single_faces() {
  std::vector<HaloOptions> faces;
  for (const Axis axis : {Axis::x, Axis::y, Axis::z, Axis::t}) {
    for (const Side side : {Side::lower, Side::upper}) {
      for (const int depth : {1, 3}) faces.push_back(HaloOptions::beyond(axis, side, depth));
    }
  }
  return faces;
}

/// Depths of 3 pass the local extent along z, and along x on several ranks.
inline std::vector<HaloOptions> whole_surfaces() {
  return {HaloOptions::around(deepest),
          HaloOptions::around({1, 1, 1, 1}, Corners::diagonal),
          {.below = {1, 0, 3, 1}, .above = {2, 1, 1, 0}, .corners = Corners::all},
          {.below = {1, 1, 1, 1},
           .above = {1, 0, 1, 2},
           .corners = Corners::all,
           .parity = Parity::odd},
          {.below = {0, 0, 0, 3}, .above = {0, 0, 0, 1}, .parity = Parity::even}};
}

inline constexpr HaloOptions along_axes{
    .below = deepest, .above = {1, 1, 0, 2}, .along_axis_only = true};

/// The bytes that kernels declare during an exchange of the whole border.
template <class F>
double bytes_gathered(const F& field) {
  Halo halo(typename F::execution_space{}, field);
  const double before = field.lattice().context()->work().bytes;
  halo.exchange(field);
  return field.lattice().context()->work().bytes - before;
}

/// Its ranks share no buffers, as they would on one node's GPUs.
inline Lattice split_in_time(const plain::Site& size) {
  const bool would_share = !detail::is_host<DefaultSpace> && world_size() > 1;
  return {coords_of(size),
          MPI_COMM_WORLD,
          {.grid = {1, 1, 1, 0},
           .forced_halos = {Axis::t},
           .transport = would_share ? Transport::staged : Transport::automatic}};
}

/// Halos take their depths from their options, so forced halos make no difference to them.
inline std::vector<Lattice> every_grid(const plain::Site& size) {
  auto lattices = every_decomposition(size);
  if (world_size() == 1) lattices.erase(lattices.begin() + 1, lattices.end());
  return lattices;
}

}  // namespace quarkos::test
