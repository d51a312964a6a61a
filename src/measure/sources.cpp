#include <quarkos/measure/sources.hpp>

#include <numbers>

#include <quarkos/base/require.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Vectors = VectorField<double>;

/// The unit matrix at the origin, and for a wall at its even translates in space.
struct UnitMatrices {
  Coords origin;
  bool is_wall;
  int first;

  template <class X, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int color, const Out& source) const {
    typename X::Number weight(1);
    for (int axis = 0; axis < 4; ++axis) {
      const auto way = x.coordinate(axis) - origin[axis];
      weight = select((is_wall && axis < 3 ? way - 2 * floor(way / 2) : way) == 0, weight, 0.0);
    }
    ColorVector<typename X::Number> value{};
    value[color].re = weight;
    source.store(x, first + color, value);
  }
};

struct RandomPhases {
  SiteSign sign;
  bool is_wall;
  Seed seed;
  int component;

  template <class X, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, const Out& source) const {
    auto weight = sign(x);
    if (is_wall) weight = select(x.coordinate(Axis::t) == sign.origin[3], weight, 0.0);
    auto random = x.random(seed);
    ColorVector<typename X::Number> value;
    for (int color = 0; color < 3; ++color) {
      const auto angle = 2 * std::numbers::pi * random.uniform();
      value[color] = {weight * cos(angle), weight * sin(angle)};
    }
    source.store(x, component, value);
  }
};

Coords wrapped(Coords origin, const Vectors& source) {
  for (int axis = 0; axis < 4; ++axis) {
    const int extent = source.lattice().extents()[axis];
    origin[axis] = (origin[axis] % extent + extent) % extent;
  }
  return origin;
}

void require_room(const char* call, const Vectors& source, int first, int count) {
  require(0 <= first && first <= source.components() - count, call, ": it fills ", count,
          " components from ", first, " on, but the field has ", source.components());
}

}  // namespace

void fill_point_source(const Exec& exec, const Vectors& source, const Coords& origin, int first) {
  require_room("fill_point_source", source, first, 3);
  for_each_site(exec, "quarkos::source", all_indices(source.lattice(), 3), update(source),
                UnitMatrices{wrapped(origin, source), false, first});
}

void fill_corner_wall(const Exec& exec, const Vectors& source, const Coords& origin, int first) {
  require_room("fill_corner_wall", source, first, 3);
  for_each_site(exec, "quarkos::source", all_indices(source.lattice(), 3), update(source),
                UnitMatrices{wrapped(origin, source), true, first});
}

void fill_random_wall(const Exec& exec, const Vectors& source, const SiteSign& sign, Seed seed,
                      int first) {
  require_room("fill_random_wall", source, first, 1);
  for_each_site(exec, "quarkos::random_source", source.lattice(), update(source),
                RandomPhases{{wrapped(sign.origin, source), sign.axes}, true, seed, first});
}

void fill_random_phases(const Exec& exec, const Vectors& source, Seed seed, int first) {
  require_room("fill_random_phases", source, first, 1);
  for_each_site(exec, "quarkos::random_source", source.lattice(), update(source),
                RandomPhases{{}, false, seed, first});
}

}  // namespace quarkos
