#include <quarkos/field/detail/site_map.hpp>

#include <algorithm>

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

Coords StorageShape::stored_extents() const {
  if (!folded()) return fold.span + border + border;
  Coords stored{};
  for (int axis = 0; axis < 4; ++axis) {
    const int ring = extents[axis] + 2 * border[axis];
    stored[axis] = std::max(fold.span[axis], divide_up(ring, fold.parts[axis]));
  }
  // Two positions in x share a number, so in each lane they must differ in parity.
  if (checkerboard) stored[0] += stored[0] % 2;
  return stored;
}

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
      m_fold(shape.fold),
      m_border_span(shape.stored_extents() - shape.fold.span),
      m_has_border(!(shape.border == Coords{})) {
  int stride = 1;
  for (int axis = 0; axis < 4; ++axis) {
    m_inset[axis] = ignore_border[axis] != 0 ? 0 : shape.border[axis];
    const int period = shape.extents[axis] + 2 * m_inset[axis];
    m_period[axis] = Divisor(period);
    m_bias[axis] = divide_up(furthest_hop, period) * period + m_inset[axis];
    m_lane_bits[axis] = lowest_bit(m_fold.lane_step(axis));
    if (axis == 0 && !shape.folded()) continue;  // the strides then count rows
    m_stride[axis] = stride;
    m_base += (shape.border[axis] - m_inset[axis]) * stride;
    m_local_base += shape.border[axis] * stride;
    stride *= m_fold.span[axis] + m_border_span[axis];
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
  const Coords stored = shape.stored_extents();
  const std::int64_t places = stored.product() / stored[3];
  const bool nothing_spare =
      places * shape.fold.parts.product() * shape.extents[3] == shape.extents.product();
  const bool whole = shape.fold.parts[3] == 1 && nothing_spare &&
                     places % (2 * shape.block_sites) == 0 &&
                     shape.border == Coords{0, 0, 0, shape.border[3]};
  return whole ? places / (2 * shape.block_sites) : 0;
}

}  // namespace quarkos::detail
