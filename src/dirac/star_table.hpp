#pragma once

/// \file
/// Where a host finds the neighbours of each pack, one and three steps along each axis.
///
/// The lanes of most hops lie in one block of the field, and need at most a permutation. Those that
/// leave the box, or wrap around idle lanes, are patched in from other blocks.

#include <array>
#include <cstdint>
#include <vector>

#include <quarkos/halo/detail/kept_halo.hpp>

namespace quarkos::detail {

/// The hops along one axis are its rays: two of one step, and then two of three.
constexpr int steps_of(int ray) { return (ray < 2 ? 1 : 3) * (ray % 2 == 0 ? 1 : -1); }
template <int Steps>
inline constexpr int ray_of = (Steps * Steps > 1 ? 2 : 0) + (Steps < 0 ? 1 : 0);

/// Hardware without fused multiply-adds is too old to permute by a register either. There only
/// patches move lanes.
inline constexpr bool permutes_quickly = has_fma;

/// The lanes of a hop that lie in one block.
struct Piece {
  int block;            ///< of the field, or if negative of the halo's buffer, counted from its end
  int next;             ///< the hop's next patch, or 0
  std::uint16_t lanes;  ///< of the pack that hops
  std::uint16_t move;   ///< its number among the LaneMoves
};

/// A hop's first block is permuted as it is read, and its patches are put in before that.
struct LaneMove {
  std::array<int, PackFrame::max_lanes> from;
  LaneMask patched;

  friend auto operator<=>(const LaneMove&, const LaneMove&) = default;
};

struct StarPieces {
  /// For the packs of a `parity`, in a field that has the `shape` and is read through `map`, with
  /// the ghosts of `halo`.
  StarPieces(const StorageShape& shape, const SiteMap& map, const Exchange& halo, int rays,
             Parity parity, bool permutes);

  /// First each hop's first, by SiteMap::place_of, axis and ray. Then the patches.
  std::vector<Piece> pieces;
  std::vector<LaneMove> moves;
  int ghost_blocks;
};

/// A LaneMove as registers take it.
template <class Stored>
struct PackMove {
  Permutation<Stored> permute;
  Blend<Stored> blend;
};

/// What a kernel gets of a StarTable. It is empty for a field that is not folded.
template <class Stored>
struct StarMap {
  const Piece* pieces;
  const PackMove<Stored>* moves;
  int ghost_blocks;
};

/// Serves any number of sources.
template <class F>
class StarTable {
  using Stored = typename F::stored_type;

 public:
  /// The lattice's table for the hops from `in` to the sites of a `parity`.
  static StarMap<Stored> kept(const F& in, const Exchange& halo, int rays, Parity parity) {
    if constexpr (decltype(F::raw_accessor_type::storage)::has_packs) {
      Key key{in.options(), rays, parity};
      key.options.components = 1;
      const auto fits = [&](const StarTable& table) { return table.m_key == key; };
      const auto make = [&] { return StarTable(key, in, halo); };
      const StarTable& table = kept_by(in.lattice()).template find<StarTable>(fits, make);
      return {table.m_found.pieces.data(), table.m_moves.data(), table.m_found.ghost_blocks};
    } else {
      return {};
    }
  }

 private:
  struct Key {
    FieldOptions options;
    int rays;
    Parity parity;

    friend bool operator==(const Key&, const Key&) = default;
  };

  StarTable(const Key& key, const F& in, const Exchange& halo)
      : m_key(key),
        m_found(FieldInternals::shape(in), stencil_accessor(in).storage.map, halo, key.rays,
                key.parity, permutes_quickly) {
    for (const LaneMove& move : m_found.moves) {
      m_moves.push_back({Permutation<Stored>(pack_at<LaneNumbers<Stored>>(move.from.data())),
                         Blend<Stored>(move.patched)});
    }
  }

  Key m_key;
  StarPieces m_found;
  std::vector<PackMove<Stored>> m_moves;
};

}  // namespace quarkos::detail
