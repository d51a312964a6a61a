#include <quarkos/halo/pattern.hpp>

#include <algorithm>
#include <utility>

namespace quarkos::detail {
namespace {

/// One table entry for each offset on the rank grid, and at most one message.
constexpr std::int64_t max_offsets = 1 << 16;

int axes_crossed(const Coords& offset) {
  return static_cast<int>(
      std::count_if(offset.values, offset.values + 4, [](int step) { return step != 0; }));
}

bool is_time_face(const Coords& offset) { return offset == Coords{0, 0, 0, offset[3]}; }

void check(const FieldBase& field, bool directed, const HaloOptions& options) {
  for (const Coords& depth : {options.below, options.above}) {
    require(at_least(depth, {}) && at_least(on_all_axes(max_border), depth), "Halo: the depths ",
            depth, " must be from 0 to ", max_border);
  }
  require_sites("Halo", field.lattice(), field, options.parity);
  require(!options.along_axis_only || directed,
          "Halo: along_axis_only needs links or momenta, which have directions");
  require(!options.along_axis_only || options.corners == Corners::none,
          "Halo: along_axis_only cannot have corners, which lie beyond several axes");
}

/// The ghosts within `reach` that the rank at `offset` owns. Its slots are not yet placed.
Segment segment_at(const Lattice& lattice, const Box& reach, const Coords& offset, Parity parity) {
  Segment segment{};
  for (int axis = 0; axis < 4; ++axis) {
    const int extent = lattice.local_extents()[axis];
    segment.shift[axis] = offset[axis] * extent;
    segment.ghosts.lower[axis] = std::max(reach.lower[axis], segment.shift[axis]);
    segment.ghosts.upper[axis] = std::min(reach.upper[axis], segment.shift[axis] + extent);
    if (offset[axis] != 0) segment.axis = axis;
  }
  const auto chunks =
      divide_up<std::int64_t>(segment.ghosts.volume(), std::int64_t{2} * chunk_slots);
  const int one_parity = static_cast<int>(chunks) * chunk_slots;
  segment.odd_offset = parity == Parity::both ? one_parity : 0;
  segment.slots = segment.odd_offset + one_parity;
  segment.sender = lattice.neighbor(offset);
  segment.receiver = lattice.neighbor(Coords{} - offset);
  segment.to_this_rank = segment.receiver == lattice.rank();
  return segment;
}

}  // namespace

HaloPattern::HaloPattern(const FieldBase& field, bool directed, const HaloOptions& options)
    : offsets{}, components(options.along_axis_only ? 1 : field.components()) {
  check(field, directed, options);
  const Lattice& lattice = field.lattice();
  const Coords& extents = lattice.local_extents();
  const Box reach{Coords{} - options.below, extents + options.above};
  for (int axis = 0; axis < 4; ++axis) {
    offsets.lower[axis] = divide_down(reach.lower[axis], extents[axis]);
    offsets.upper[axis] = divide_up(reach.upper[axis], extents[axis]);
  }
  require(offsets.volume() <= max_offsets && reach.volume() <= max_field_sites, "Halo: depths ",
          options.below, " and ", options.above, " around local extents ", extents,
          " pass the limit of ", max_offsets, " neighbours or ", max_field_sites,
          " sites; use a shallower halo");
  segment_of_offset.assign(offsets.volume(), -1);

  const int most_axes = options.corners == Corners::all        ? 4
                        : options.corners == Corners::diagonal ? 2
                                                               : 1;
  const auto add_segments = [&](bool time_faces) {
    for (std::int64_t i = 0; i < offsets.volume(); ++i) {
      const Coords offset = offsets.site(i);
      const int crossed = axes_crossed(offset);
      if (crossed == 0 || crossed > most_axes || is_time_face(offset) != time_faces) continue;
      Segment segment = segment_at(lattice, reach, offset, options.parity);
      segment.first_slot = slots;
      slots += segment.slots;
      segment_of_offset[i] = static_cast<int>(segments.size());
      for (int slot = segment.first_slot; slot < slots; slot += chunk_slots) {
        chunks.push_back({segment_of_offset[i], slot});
      }
      segments.push_back(segment);
    }
  };
  add_segments(false);
  slots_before_time_faces = slots;
  add_segments(true);

  const auto place_of_source = [&](const Chunk& chunk) {
    const Segment& segment = segments[chunk.segment];
    const int index =
        (chunk.first_slot - segment.first_slot) % (segment.slots - segment.odd_offset);
    return std::pair(chunk.first_slot >= slots_before_time_faces,
                     reach.index(segment.ghosts.site(std::int64_t{2} * index) - segment.shift));
  };
  std::ranges::stable_sort(chunks, {}, place_of_source);
}

void require_same_on_all_ranks(const Lattice& lattice, const HaloOptions& options,
                               std::size_t slot_bytes) {
  std::vector<double> arguments{
      static_cast<double>(options.corners), static_cast<double>(options.parity),
      static_cast<double>(options.along_axis_only), static_cast<double>(slot_bytes)};
  for (const Coords& depth : {options.below, options.above}) {
    arguments.insert(arguments.end(), depth.values, depth.values + 4);
  }
  communicator_of(lattice).require_same("Halo: the options or the field's components", arguments);
}

}  // namespace quarkos::detail
