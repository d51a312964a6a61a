#include <quarkos/field/detail/site_map.hpp>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {
namespace {

/// Room for `width` sites of every row in x, in whole blocks of either parity.
std::int64_t slab(const StorageShape& shape, int width) {
  const Coords extents = shape.stored_extents();
  const std::int64_t unit = 2 * shape.block_sites;
  return divide_up(extents.product() / extents[0] * width, unit) * unit;
}

}  // namespace

std::int64_t StorageShape::blocks_per_half() const {
  const std::int64_t sites = folded() ? slab(*this, stored_extents()[0])
                                      : slab(*this, extents[0]) + 2 * slab(*this, border[0]);
  const std::int64_t places = checkerboard ? sites / 2 : sites;
  const std::int64_t lanes = fold.parts.product() * block_sites;
  return places / block_sites + divide_up<std::int64_t>(padding, lanes);
}

SiteMap::SiteMap(const StorageShape& shape, const Coords& ignore_border)
    : m_origin_parity(shape.origin_parity),
      m_odd_offset(static_cast<int>((shape.halves() - 1) * shape.blocks_per_half()) *
                   shape.block_sites),
      m_halving(shape.checkerboard ? 1 : 0),
      m_fold(shape.fold) {
  int stride = 1;
  int lanes = 1;
  for (int axis = 0; axis < 4; ++axis) {
    m_inset[axis] = ignore_border[axis] != 0 ? 0 : shape.border[axis];
    const int period = shape.extents[axis] + 2 * m_inset[axis];
    m_period[axis] = Divisor(period);
    m_bias[axis] = divide_up(furthest_hop, period) * period + m_inset[axis];
    const bool filled = m_fold.span[axis] * m_fold.parts[axis] == period;
    m_lane_unit[axis] = filled && m_inset[axis] == 0 ? lanes : 0;
    lanes *= m_fold.parts[axis];
    if (axis == 0 && !shape.folded()) continue;  // the strides then count rows
    m_stride[axis] = stride;
    m_base += (shape.border[axis] - m_inset[axis]) * stride;
    m_local_base += shape.border[axis] * stride;
    stride *= shape.stored_extents()[axis];
  }
  const auto rows = static_cast<int>(slab(shape, shape.extents[0]));
  m_below_x = rows + shape.border[0];
  m_above_x = rows + static_cast<int>(slab(shape, shape.border[0])) - shape.extents[0];
}

StorageShape storage_shape(const Lattice& lattice, const FieldOptions& options, int parts,
                           int block_sites) {
  const StorageShape shape{.extents = lattice.local_extents(),
                           .border = options.border,
                           .fold = choose_fold(lattice, parts),
                           .block_sites = block_sites,
                           .origin_parity = lattice.geometry().sites().origin_parity,
                           .parity = options.parity,
                           .padding = options.padding};
  const std::int64_t sites = 2 * shape.blocks_per_half() * parts * block_sites;
  require(sites <= max_field_sites, "Field: local extents ", shape.extents, " with border ",
          shape.border, " need room for ", sites, " sites, and the limit on a rank is ",
          max_field_sites, "; use more ranks");
  return shape;
}

std::int64_t blocks_in_time_slice(const StorageShape& shape) {
  const std::int64_t places = shape.fold.span.product() / shape.fold.span[3];
  const bool no_spare_lanes =
      shape.fold.span.product() * shape.fold.parts.product() == shape.extents.product();
  const bool whole = shape.fold.parts[3] == 1 && no_spare_lanes &&
                     places % (2 * shape.block_sites) == 0 &&
                     shape.border == Coords{0, 0, 0, shape.border[3]};
  return whole ? places / (2 * shape.block_sites) : 0;
}

}  // namespace quarkos::detail
