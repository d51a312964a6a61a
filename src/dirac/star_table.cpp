#include "dirac/star_table.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace quarkos::detail {
namespace {

using Lanes = LaneMove::Lanes;
static_assert(PackFrame::max_lanes <= 16, "a Piece has 16 bits for its lanes");

/// Where each of the `active` lanes of a pack finds its neighbour.
struct Neighbours {
  LaneMask active;
  Lanes block = {};
  Lanes lane = {};

  /// Those among `lanes` that lie in one block.
  LaneMask in_block(int number, LaneMask lanes) const {
    LaneMask found = 0;
    for (int i = 0; i < PackFrame::max_lanes; ++i) found |= block[i] == number ? 1U << i : 0;
    return found & lanes;
  }

  /// A local one if there is any, so that a pack in the interior reads no ghosts.
  int first_block() const {
    int highest = block[lowest_bit(active)];
    for (LaneMask left = active; left != 0; left &= left - 1)
      highest = std::max(highest, block[lowest_bit(left)]);
    return highest;
  }

  /// A permutation that gives those `lanes` their neighbours, and takes no lane twice.
  Lanes permutation(LaneMask lanes, int count) const {
    LaneMask unused = ~LaneMask{0};
    for (LaneMask left = lanes; left != 0; left &= left - 1) unused ^= 1U << lane[lowest_bit(left)];
    Lanes from = own();
    for (int i = 0; i < count; ++i) {
      from[i] = (lanes >> i & 1U) != 0 ? lane[i] : lowest_bit(unused);
      unused &= ~(1U << from[i]);
    }
    return from;
  }

  static Lanes own() {
    Lanes lanes;
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
  }
};

class PieceFinder {
 public:
  PieceFinder(StarPieces& found, const SiteMap& map, const SlotMap& ghosts)
      : m_found(found),
        m_map(map),
        m_ghosts(ghosts),
        m_frame(ghosts.fold, ghosts.geometry.local_extents, 0),
        m_lanes(static_cast<int>(ghosts.fold.parts.product())),
        m_unmoved(number_of({Neighbours::own(), 0})) {}

  void add_star(const Coords& position, int rays) {
    const LaneMask active = m_frame.lanes_in(m_ghosts.geometry.local_box(), position);
    if (active == 0) return;
    const SitePack<float> x(m_frame, position, active);
    std::size_t at = m_found.numbers(position) * 4 * rays;
    for (int axis = 0; axis < 4; ++axis) {
      for (int ray = 0; ray < rays; ++ray, ++at) {
        const int steps = steps_of(ray);
        if (x.stays_in_part(axis, steps)) {
          m_found.pieces[at] = piece(m_map.place_in_part(position, axis, steps), active, m_unmoved);
        } else {
          add_hop(at, neighbours(x, axis, steps));
        }
      }
    }
  }

 private:
  Neighbours neighbours(const SitePack<float>& x, int axis, int steps) const {
    Neighbours found{x.active};
    for (LaneMask left = x.active; left != 0; left &= left - 1) {
      const int lane = lowest_bit(left);
      const Coords y = hop(x.position + m_frame.lane_origin[lane], axis, steps);
      Slot slot{};
      if (m_ghosts.has_ghosts[axis] == 0 || m_ghosts.geometry.local_box().contains(y)) {
        slot = m_map.locate_folded(y);
      } else {
        const int number = m_ghosts.slot<true>(y);
        slot = {number / m_lanes - m_found.ghost_blocks, number % m_lanes};
      }
      found.block[lane] = slot.block;
      found.lane[lane] = slot.lane;
    }
    return found;
  }

  void add_hop(std::size_t at, const Neighbours& wanted) {
    const int first = wanted.first_block();
    const LaneMask in_first = wanted.in_block(first, wanted.active);
    const Lanes read = permutes_quickly ? wanted.permutation(in_first, m_lanes) : Neighbours::own();
    LaneMask missing = wanted.active & ~in_first;
    for (LaneMask left = in_first; left != 0; left &= left - 1) {
      if (const int i = lowest_bit(left); wanted.lane[i] != read[i]) missing |= 1U << i;
    }
    m_found.pieces[at] = piece(first, wanted.active & ~missing, number_of({read, 0}));

    while (missing != 0) {
      const int block = wanted.block[lowest_bit(missing)];
      const LaneMask lanes = wanted.in_block(block, missing);
      missing &= ~lanes;
      LaneMove patch{};
      for (LaneMask left = lanes; left != 0; left &= left - 1) {
        const int i = lowest_bit(left);
        patch.from[read[i]] = wanted.lane[i];
        patch.patched |= 1U << read[i];
      }
      m_found.pieces[at].next = static_cast<int>(m_found.pieces.size());
      at = m_found.pieces.size();
      m_found.pieces.push_back(piece(block, lanes, number_of(patch)));
    }
  }

  static Piece piece(int block, LaneMask lanes, std::uint16_t move) {
    return {block, 0, static_cast<std::uint16_t>(lanes), move};
  }

  /// Few moves occur, so they stay in the cache.
  std::uint16_t number_of(const LaneMove& move) {
    const auto [entry, is_new] =
        m_numbers.try_emplace({move.from, move.patched}, m_found.moves.size());
    if (is_new) m_found.moves.push_back(move);
    require(m_found.moves.size() <= 1 << 16, "StaggeredDslash: too many ways to move lanes");
    return entry->second;
  }

  StarPieces& m_found;
  const SiteMap& m_map;
  const SlotMap& m_ghosts;
  PackFrame m_frame;
  int m_lanes;
  std::map<std::pair<Lanes, LaneMask>, std::uint16_t> m_numbers;
  std::uint16_t m_unmoved;
};

}  // namespace

StarPieces::StarPieces(const SiteMap& map, const Exchange& halo, int rays)
    : numbers{halo.map().fold.span, halo.options().parity == Parity::both ? 0 : 1},
      pieces((numbers(numbers.span - on_all_axes(1)) + 1) * 4 * rays),
      ghost_blocks(halo.pattern().slots / static_cast<int>(halo.map().fold.parts.product())) {
  PieceFinder finder(*this, map, halo.map());
  const Parity hopping = opposite(halo.options().parity);
  const Box positions{{}, numbers.span};
  for (std::int64_t n = 0; n < positions.volume(); ++n) {
    const Coords position = positions.site(n);
    if (covers(hopping, halo.lattice().geometry().parity(position)))
      finder.add_star(position, rays);
  }
  pieces.shrink_to_fit();
}

}  // namespace quarkos::detail
