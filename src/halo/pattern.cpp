#include <quarkos/halo/detail/pattern.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

namespace quarkos::detail {
namespace {

/// One table entry for each offset on the rank grid, and at most one message.
constexpr std::int64_t max_offsets = 1 << 16;

int axes_crossed(const Coords& offset) {
  return static_cast<int>(
      std::count_if(offset.values, offset.values + 4, [](int step) { return step != 0; }));
}

std::vector<int> direction_along(int axis, int /*side*/) { return {axis}; }

void check_options(const FieldBase& field, bool directed, const HaloOptions& options) {
  for (const Coords& depth : {options.below, options.above}) {
    require(at_least(depth, {}) && at_least(on_all_axes(max_border), depth), "Halo: the depths ",
            depth, " must be from 0 to ", max_border);
  }
  for (const auto& sides : options.transports) {
    for (const Transport transport : sides) check("Halo", transport);
  }
  require(covers(field.parity(), options.parity), "Halo: a field holds only the ", field.parity(),
          " sites, but the ", options.parity,
          " ones are needed; set the options' parity to the field's");
  require(!options.along_axis_only || directed,
          "Halo: along_axis_only needs links or momenta, which have directions");
  require(!options.along_axis_only || options.corners == Corners::none,
          "Halo: along_axis_only cannot have corners, which lie beyond several axes");
}

/// Folds a segment along the axes that it does not cross.
void keep_fold(Segment& segment, const Fold& fold) {
  segment.positions = segment.ghosts;
  for (int axis = 0; axis < 4; ++axis) {
    if (segment.shift[axis] != 0 || fold.parts[axis] == 1) continue;
    segment.positions.upper[axis] = fold.span[axis];
    segment.lane_step[axis] = 1 << segment.lane_bits;
    segment.lane_bits += lowest_bit(fold.parts[axis]);
    for (int i = 0; i < PackFrame::max_lanes; ++i) {
      segment.lane_of_slot[i] +=
          i / segment.lane_step[axis] % fold.parts[axis] * fold.lane_step(axis);
    }
  }
  for (int axis = 0; axis < 3; ++axis)
    segment.extents[axis] = Divisor(segment.positions.extents()[axis]);
}

/// The ghosts within `reach` that the rank at `offset` owns. Its slots are not yet placed.
Segment segment_at(const Lattice& lattice, const Fold& fold, const Box& reach, const Coords& offset,
                   Parity parity) {
  Segment segment{};
  for (int axis = 0; axis < 4; ++axis) {
    const int extent = lattice.local_extents()[axis];
    segment.shift[axis] = offset[axis] * extent;
    segment.ghosts.lower[axis] = std::max(reach.lower[axis], segment.shift[axis]);
    segment.ghosts.upper[axis] = std::min(reach.upper[axis], segment.shift[axis] + extent);
    if (offset[axis] == 0) continue;
    segment.axis = axis;
    segment.side = offset[axis] < 0 ? 0 : 1;
    segment.faces =
        segment.faces | Faces::beyond(static_cast<Axis>(axis), static_cast<Side>(segment.side));
  }
  keep_fold(segment, fold);
  const auto pairs = divide_up<unsigned>(segment.positions.volume(), 2);
  const int one_parity = slots_for_a_parity(2 * pairs << segment.lane_bits);
  segment.odd_offset = parity == Parity::both ? one_parity : 0;
  segment.slots = segment.odd_offset + one_parity;
  segment.sender = lattice.neighbor(offset);
  segment.receiver = lattice.neighbor(Coords{} - offset);
  return segment;
}

/// For the position in a segment's n-th slot.
SentPosition sent_position(const Segment& segment, int n, const Geometry& geometry,
                           const Fold& fold, Parity parity) {
  SentPosition sent{};
  if (!segment.site<true>(n, segment.ghosts.lower - segment.shift, geometry.origin.sum(), parity,
                          sent.position)) {
    return {{}, -1};
  }
  for (int axis = 0; axis < 4; ++axis) {
    const int part = fold.part_of(axis, sent.position[axis]);
    sent.position[axis] -= part * fold.span[axis];
    sent.first_lane += part * fold.lane_step(axis);
  }
  return sent;
}

/// The ghosts of a face's segment that have one coordinate across it.
FaceLayer layer_of(const Segment& segment, int coordinate, const Fold& fold, int origin_parity) {
  FaceLayer layer{};
  int stride = 1;
  for (int axis = 0; axis < 4; ++axis) {
    if (axis == segment.axis) {
      layer.first_index = (coordinate - segment.positions.lower[axis]) * stride;
    } else {
      layer.stride[axis] = stride;
    }
    stride *= segment.positions.extents()[axis];
    for (int i = 0; i < PackFrame::max_lanes; ++i)
      layer.slot_of_lane[i] +=
          i / fold.lane_step(axis) % fold.parts[axis] * segment.lane_step[axis];
  }
  for (const int sum : {0, 1})
    layer.first_slot[sum] =
        segment.first_slot + ((sum + coordinate + origin_parity) & 1) * segment.odd_offset;
  layer.lane_bits = segment.lane_bits;
  return layer;
}

}  // namespace

HaloPattern::HaloPattern(const FieldBase& field, const Cargo& cargo, const HaloOptions& options,
                         const Coords& displacement)
    : components(field.components()) {
  check_options(field, cargo.directed, options);
  const ComponentsAcross components_across =
      options.along_axis_only ? direction_along : cargo.components_across;
  if (components_across != nullptr) components = static_cast<int>(components_across(0, 0).size());
  const Lattice& lattice = field.lattice();
  const Coords& extents = lattice.local_extents();
  reach = {displacement - options.below, displacement + extents + options.above};
  for (int axis = 0; axis < 4; ++axis) {
    offsets.lower[axis] = divide_down(reach.lower[axis], extents[axis]);
    offsets.upper[axis] = divide_down(reach.upper[axis] - 1, extents[axis]) + 1;
    has_ghosts[axis] = reach.lower[axis] < 0 || reach.upper[axis] > extents[axis] ? 1 : 0;
  }
  require(offsets.volume() <= max_offsets && reach.volume() <= max_field_sites, "Halo: depths ",
          options.below, " and ", options.above, " around local extents ", extents,
          " pass the limit of ", max_offsets, " neighbours or ", max_field_sites,
          " sites; use a shallower halo");
  segment_of_offset.assign(offsets.volume(), -1);

  const int most_axes = options.corners == Corners::all        ? 4
                        : options.corners == Corners::diagonal ? 2
                                                               : 1;
  const bool folded = cargo.fold.parts.product() > 1;
  const auto add_segment = [&](const Coords& offset) {
    if (!offsets.contains(offset)) return;
    Segment segment = segment_at(lattice, cargo.fold, reach, offset, options.parity);
    segment.first_slot = slots;
    slots += segment.slots;
    const auto number = static_cast<int>(segments.size());
    segment_of_offset[offsets.index(offset)] = number;
    for (int slot = segment.first_slot; slot < slots; slot += chunk_slots)
      chunks.push_back({number, slot});
    segment.first_sent = static_cast<int>(sent.size());
    for (int n = 0; folded && n < segment.slots; n += 1 << segment.lane_bits)
      sent.push_back(sent_position(segment, n, lattice.geometry(), cargo.fold, options.parity));
    segments.push_back(segment);
    if (components_across != nullptr)
      std::ranges::copy(components_across(segment.axis, segment.side),
                        std::back_inserter(chosen_components));
  };
  for (std::int64_t i = 0; i < offsets.volume(); ++i) {
    const int crossed = axes_crossed(offsets.site(i));
    if (1 < crossed && crossed <= most_axes) add_segment(offsets.site(i));
  }
  faces.origin_parity = lattice.geometry().sites().origin_parity;
  faces.parities = options.parity == Parity::both ? 2 : 1;
  for (int axis = 0; axis < 4; ++axis) {
    slots_before_time_faces = slots;
    faces.extents[axis] = Divisor(extents[axis]);
    faces.area[axis] = static_cast<int>(extents.product() / extents[axis]);
    faces.depth[axis][0] = options.below[axis];
    faces.depth[axis][1] = options.above[axis];
    faces.first_slot[axis][0] = slots;
    for (int step = -1; step >= offsets.lower[axis]; --step) add_segment(hop(Coords{}, axis, step));
    faces.first_slot[axis][1] = slots;
    for (int step = 1; step < offsets.upper[axis]; ++step) add_segment(hop(Coords{}, axis, step));
    if (!folded) continue;
    for (int at = reach.lower[axis]; at < reach.upper[axis]; ++at) {
      const Coords offset = hop(Coords{}, axis, divide_down(at, extents[axis]));
      const int number = offsets.contains(offset) ? segment_of_offset[offsets.index(offset)] : -1;
      layers[axis].push_back(number < 0
                                 ? FaceLayer{}
                                 : layer_of(segments[number], at, cargo.fold, faces.origin_parity));
    }
  }

  const auto place_of_source = [&](const Chunk& chunk) {
    const Segment& segment = segments[chunk.segment];
    const int index =
        (chunk.first_slot - segment.first_slot) % (segment.slots - segment.odd_offset);
    return std::pair(
        chunk.first_slot >= slots_before_time_faces,
        lattice.geometry().local_box().index(
            segment.positions.site(std::int64_t{2} * index >> segment.lane_bits) - segment.shift));
  };
  const auto turn = [&](const Chunk& chunk) {
    constexpr int slots_in_a_turn = 8 * chunk_slots;
    return (chunk.first_slot - segments[chunk.segment].first_slot) / slots_in_a_turn;
  };
  const std::vector<Chunk> face_by_face = chunks;
  std::vector<Chunk> interleaved = chunks;
  std::ranges::stable_sort(chunks, {}, place_of_source);
  std::ranges::stable_sort(interleaved, {}, turn);
  chunks.insert(chunks.end(), face_by_face.begin(), face_by_face.end());
  chunks.insert(chunks.end(), interleaved.begin(), interleaved.end());
}

}  // namespace quarkos::detail
