#pragma once

#include <concepts>
#include <type_traits>

#include <quarkos/algebra/math.hpp>
#include <quarkos/kernel/detail/misuse.hpp>
#include <quarkos/kernel/random_numbers.hpp>

namespace quarkos {

/// An Axis, or its number.
struct AxisIndex {
  KOKKOS_FORCEINLINE_FUNCTION AxisIndex(Axis axis) : value(static_cast<int>(axis)) {}
  KOKKOS_FORCEINLINE_FUNCTION AxisIndex(int number) : value(number) {
    detail::require_index(number, 4, detail::Misuse::no_axis);
  }

  int value;
};

/// What a loop hands to its kernel: one site on a GPU, and on a host as many as a SIMD pack has
/// lanes. Those share their parity and their staggered phases, but not their coordinates.
template <class Place, class Real>
class Site {
 public:
  /// One `Real` for each of the sites.
  using Number = std::conditional_t<std::is_same_v<Place, Coords>, Real, detail::Pack<Real>>;
  /// The same in double, as from convert<double>().
  using Double = decltype(convert<double>(std::declval<Number>()));

  /// \cond
  // NOLINTNEXTLINE(modernize-pass-by-value): a place has nothing to move
  KOKKOS_FORCEINLINE_FUNCTION Site(const Place& place, const Geometry& geometry)
      : place(place), m_geometry(&geometry) {}

  Place place;
  Coords offset = {};  // from the site that the loop gave
  /// \endcond

  /// Global, from 0 to below the lattice's extent.
  KOKKOS_FORCEINLINE_FUNCTION Number coordinate(AxisIndex axis) const {
    Number values(0);
    detail::for_each_lane(place, [&](int lane, const Coords& x) {
      detail::set_lane(values, lane, detail::along(m_geometry->global(x), axis.value));
    });
    return values;
  }

  /// A condition for select(): whether this is the site with those global coordinates, which wrap
  /// around.
  KOKKOS_FORCEINLINE_FUNCTION auto is_at(Coords global) const {
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis)
      global[axis] = detail::wrap(global[axis], m_geometry->extents[axis]);
    Number matches(0);
    detail::for_each_lane(place, [&](int lane, const Coords& x) {
      detail::set_lane(matches, lane, m_geometry->global(x) == global ? 1 : 0);
    });
    return matches > 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION Parity parity() const {
    return m_geometry->parity(detail::position(place));
  }

  /// η_μ as in LinkConventions, without the sign of a time boundary.
  KOKKOS_FORCEINLINE_FUNCTION Real staggered_phase(AxisIndex axis) const {
    const int mu = axis.value;
    const Coords x = detail::position(place) + m_geometry->origin;
    const int exponent = x[3] + (mu > 0 ? x[0] : 0) + (mu > 1 ? x[1] : 0);
    return mu < 3 && (exponent & 1) != 0 ? -1 : 1;
  }

  /// This site's own sequence. A loop over links or components passes its index.
  KOKKOS_FORCEINLINE_FUNCTION RandomNumbers<Place, Number> random(
      Seed seed, int index = 0, detail::RandomUse use = detail::RandomUse::application) const {
    return {place, *m_geometry, seed, index, use};
  }

  /// The coordinates on this rank, in a kernel that takes `single_sites`.
  KOKKOS_FORCEINLINE_FUNCTION Coords local() const requires std::same_as<Place, Coords> {
    return place;
  }

 private:
  const Geometry* m_geometry;
};

/// The site `steps` further along `axis`.
template <class Place, class Real>
KOKKOS_FORCEINLINE_FUNCTION Site<Place, Real> hop(Site<Place, Real> x, AxisIndex axis,
                                                  int steps = 1) {
  x.place = hop(x.place, axis.value, steps);
  x.offset = hop(x.offset, axis.value, steps);
  return x;
}

}  // namespace quarkos
