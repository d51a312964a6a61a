#include <quarkos/lattice/detail/fold.hpp>

#include <algorithm>
#include <limits>

#include <quarkos/base/detail/divisor.hpp>

namespace quarkos::detail {
namespace {

Fold fold_into(const Coords& extents, const Coords& parts) {
  Fold fold{parts, extents};
  for (int axis = 0; axis < 4; ++axis) {
    if (parts[axis] > 1) fold.span[axis] = 2 * divide_up(extents[axis], 2 * parts[axis]);
  }
  return fold;
}

/// Packs to compute, with a surcharge for each layer at a part's edge, where lanes are shuffled.
/// Across a split axis they also come from ghosts. Those fill fewer lanes the more parts there are,
/// and along x they take room in pairs.
double cost_of(const Fold& fold, const Coords& split) {
  auto packs = static_cast<double>(fold.span.product());
  for (int axis = 0; axis < 4; ++axis) {
    const double shuffling = fold.parts[axis] > 1 ? 0.5 : 0;
    const double ghosts = 1 + fold.parts[axis] / (axis == 0 ? 3.0 : 4.0);
    packs *= 1 + (split[axis] == 1 ? ghosts : shuffling) / fold.span[axis];
  }
  return packs;
}

}  // namespace

Fold choose_fold(const Lattice& lattice, int lanes) {
  Fold best{};
  double least = std::numeric_limits<double>::infinity();
  // Ties leave t whole, so that time slices stay contiguous for halos and files.
  for (int t = 1; t <= lanes; t *= 2) {
    for (int z = 1; t * z <= lanes; z *= 2) {
      for (int y = 1; t * z * y <= lanes; y *= 2) {
        const Fold fold = fold_into(lattice.local_extents(), {lanes / (t * z * y), y, z, t});
        const double fold_cost = cost_of(fold, lattice.border(1));
        if (fold_cost < least * (1 - 1e-9)) {
          least = fold_cost;
          best = fold;
        }
      }
    }
  }
  return best;
}

Box Fold::positions(const Box& box) const {
  if (box.volume() == 0) return {};
  Box within = box;
  for (int axis = 0; axis < 4; ++axis) {
    const int first = part_of(axis, box.lower[axis]);
    const int last = part_of(axis, box.upper[axis] - 1);
    within.lower[axis] -= first * span[axis];
    within.upper[axis] -= last * span[axis];
    if (first == last) continue;
    within.lower[axis] = std::min(within.lower[axis], 0);
    within.upper[axis] = std::max(within.upper[axis], span[axis]);
  }
  return within;
}

PackFrame::PackFrame(const Fold& fold, const Coords& local_extents, int fastest_axis)
    : fold(fold), fastest_axis(fastest_axis) {
  const auto lanes = static_cast<int>(fold.parts.product());
  for (int axis = 0; axis < 4; ++axis) {
    ragged_end[axis] = local_extents[axis] % fold.span[axis];
    const int lower_bits = lowest_bit(fold.lane_step(axis));
    for (int lane = 0; lane < lanes; ++lane) {
      const int part = lane >> lower_bits & (fold.parts[axis] - 1);
      lane_origin[lane][axis] = part * fold.span[axis];
      lanes_of_part[axis][part] |= LaneMask{1} << lane;
    }
  }
}

}  // namespace quarkos::detail
