#include <quarkos/kernel/covariant_shift.hpp>

#include <algorithm>

namespace quarkos::detail {
namespace {

void check_line(const char* call, const Lattice& lattice, Axis axis, int distance) {
  collectively(lattice, [&] {
    require(Axis::x <= axis && axis <= Axis::t, call, ": the axis is ", static_cast<int>(axis),
            "; axes are x, y, z and t");
  });
  communicator_of(lattice).require_same(concatenate(call, ": the axis and the distance").c_str(),
                                        {static_cast<double>(axis), static_cast<double>(distance)});
}

}  // namespace

int shortest_distance(const char* call, const Lattice& lattice, Axis axis, int distance) {
  check_line(call, lattice, axis, distance);
  const int extent = lattice.extents()[static_cast<int>(axis)];
  const int forwards = wrap(distance % extent, extent);
  return forwards <= extent / 2 ? forwards : forwards - extent;
}

void check_shift(const char* call, const FieldBase& out, const FieldBase& in, int distance) {
  require_same_components(call, in, out);
  const auto check = [&](Parity of_out, Parity of_in) {
    const Parity reached = distance % 2 == 0 ? of_in : opposite(of_in);
    require(of_out == reached, call, ": an ", distance % 2 == 0 ? "even" : "odd",
            " distance takes the ", of_in, " sites to the ", reached,
            " ones, but the destination's parity is ", of_out);
  };
  check(out.parity(), in.parity());
  check(out.parity_5d(), in.parity_5d());
}

void check_shift_of_compressed(const FieldBase& out, const FieldBase& in, int axis, int distance) {
  const LinkConventions& conventions = in.conventions();
  const bool phases_change = conventions.staggered_phases && axis != 2 && distance % 2 != 0;
  const bool boundary_moves =
      conventions.time_boundary == TimeBoundary::antiperiodic && axis == 3 && distance != 0;
  require(out.conventions() == conventions && !phases_change && !boundary_moves,
          "Shift::apply: the shifted links would not have the phases and signs of the compressed "
          "destination's conventions; shift links of 18 reals");
}

HaloOptions links_along_line(const Lattice& lattice, Axis axis, int distance) {
  const char* call = "CovariantShift";
  check_line(call, lattice, axis, distance);
  require(-max_border <= distance && distance <= max_border, call, ": the distance ", distance,
          " passes the limit of ", max_border, " steps; shift several times");
  const int depth = lattice.border(distance > 0 ? distance - 1 : -distance)[static_cast<int>(axis)];
  HaloOptions options = HaloOptions::beyond(axis, distance > 0 ? Side::upper : Side::lower, depth);
  options.along_axis_only = true;
  return options;
}

}  // namespace quarkos::detail
