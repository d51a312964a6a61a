#include <quarkos/field/detail/coverage.hpp>

namespace quarkos::detail {

Coverage::Coverage(const FieldBase& field, const Coords& below, const Coords& above)
    : local(field.lattice().geometry().sites()),
      reached{local.box.lower - below, local.box.upper + above},
      parity(field.parity()),
      components(field.components()) {
  for (int axis = 0; axis < 4; ++axis) {
    if (field.lattice().grid()[axis] > 1 || below[axis] > 0 || above[axis] > 0) continue;
    wraps[axis] = 1;
    reached.lower[axis] = -furthest_hop;
    reached.upper[axis] = furthest_hop;
  }
}

}  // namespace quarkos::detail
