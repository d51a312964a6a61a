#include <quarkos/lattice/detail/sweep.hpp>

#include <algorithm>

namespace quarkos::detail {
namespace {

/// The divisor whose ratio to `wanted` is nearest to 1.
int nearest_divisor(int of, int wanted) {
  if (of <= wanted) return of;
  int below = wanted;
  while (of % below != 0) --below;
  int above = wanted;
  while (of % above != 0) ++above;
  return above * below < wanted * wanted ? above : below;
}

Sweep over_positions(Sweep sweep, const Fold& fold) {
  sweep.box = fold.positions(sweep.box);
  return sweep;
}

}  // namespace

PackTraversal::PackTraversal(const Lattice& lattice, const Fold& fold, const Sweep& sweep)
    : m_positions(over_positions(sweep, fold), lattice.geometry().sites().origin_parity),
      m_box(sweep.box),
      m_full(sweep.box),
      m_frame(fold, lattice.local_extents(), m_positions.fastest_axis()) {
  for (int axis = 0; axis < 4; ++axis) {
    if (fold.parts[axis] == 1) continue;
    const int last_part = (fold.parts[axis] - 1) * fold.span[axis];
    m_full.lower[axis] = std::max(m_full.lower[axis], 0);
    m_full.upper[axis] = std::min(m_full.upper[axis] - last_part, fold.span[axis]);
  }
  const Box positions = fold.positions(sweep.box);
  m_all_full = at_least(positions.lower, m_full.lower) && at_least(m_full.upper, positions.upper);
}

StorageOrder::StorageOrder(const Lattice& lattice, const Fold& fold, const Sweep& sweep)
    : m_frame(fold, lattice.local_extents(), 0),
      m_box(sweep.box),
      m_extents{Divisor(divide_up(fold.span[0], 2)), Divisor(fold.span[1]), Divisor(fold.span[2])},
      m_origin_parity(lattice.geometry().sites().origin_parity),
      m_first_parity(sweep.parity == Parity::odd ? 1 : 0),
      m_of_a_parity(m_extents[0].value() * fold.span[1] * fold.span[2] * fold.span[3]),
      m_size(sweep.parity == Parity::both ? 2 * m_of_a_parity : m_of_a_parity),
      m_all_full(2 * m_of_a_parity * fold.parts.product() == sweep.box.volume()) {
  require(sweep.slices.axis < 0 && at_least(sweep.box.lower, {}) &&
              at_least(lattice.local_extents(), sweep.box.upper),
          "a loop that reads no neighbours runs on a box of local sites");
}

Traversal::Traversal(const Sweep& sweep, int origin_parity) : m_first(sweep.box.lower) {
  if (sweep.box.volume() == 0) return;
  Coords count = sweep.box.extents();
  const Slices& slices = sweep.slices;
  if (slices.axis >= 0) {
    m_first[slices.axis] = slices.first;
    m_step[slices.axis] = slices.step;
    count[slices.axis] = slices.count;
  }

  m_row_end = m_first[0] + m_step[0] * count[0];
  m_half_row = divide_up(m_row_end - m_first[0], 2);
  if (sweep.parity != Parity::both) {
    m_parity_shift = origin_parity + static_cast<int>(sweep.parity);
    m_parity_mask = 1;
    count[0] = m_half_row;
  }

  // Adjacent slices share links, so a tile holds them all. Others share nothing, and go one after
  // the other. The rows of a tile then lie along the first axis that is left.
  const bool adjacent = slices.step == 1;
  int tile_y = nearest_divisor(count[1], sweep.tile_rows);
  int tile_z = nearest_divisor(count[2], slices.axis == 1 ? sweep.tile_rows : sweep.tile_planes);
  if (slices.axis == 1) tile_y = adjacent ? count[1] : 1;
  if (slices.axis == 2) tile_z = adjacent ? count[2] : 1;
  if (slices.axis == 3 && adjacent) tile_z = 1;
  m_row = Divisor(count[0]);
  m_tile_y = Divisor(tile_y);
  m_tile_z = Divisor(tile_z);
  m_times = Divisor(count[3]);
  m_tiles_z = Divisor(count[2] / tile_z);
  m_size = static_cast<int>(count.product());
}

Work total_work(const KernelInfo& info, const Sweep& sweep, const Fold& fold) {
  auto sites = static_cast<double>(sweep.box.volume());
  if (sweep.parity != Parity::both) sites /= 2;
  if (sweep.slices.axis >= 0 && sites > 0) {
    sites *= sweep.slices.count;
    sites /= fold.positions(sweep.box).extents()[sweep.slices.axis];
  }
  return {sites * info.per_site.flops, sites * info.per_site.bytes};
}

}  // namespace quarkos::detail
