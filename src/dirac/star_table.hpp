#pragma once

/// \file
/// Where a host finds the neighbours of each pack, one and three steps along each axis.
///
/// The lanes of most hops lie in one block of the field, and need at most a permutation. Those that
/// leave the box, or wrap around idle lanes, are patched in from other blocks.

#include <array>
#include <cstdint>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/halo/detail/exchange.hpp>
#include <quarkos/lattice/detail/kept.hpp>

namespace quarkos::detail {

/// The hops along one axis are its rays: two of one step, and then two of three.
constexpr int steps_of(int ray) { return (ray < 2 ? 1 : 3) * (ray % 2 == 0 ? 1 : -1); }
template <int Steps>
inline constexpr int ray_of = (Steps * Steps > 1 ? 2 : 0) + (Steps < 0 ? 1 : 0);

/// Whether one instruction permutes a pack by a register of lane numbers. Those came to x86 with
/// the fused multiply-adds. Without them, only patches move lanes.
inline constexpr bool permutes_quickly = has_fma;

/// The lanes of a hop that lie in one block. A hop's later pieces are its patches.
struct Piece {
  int block;            ///< of the field; if negative, that far before the end of the halo's buffer
  int next;             ///< the index of the hop's next piece, or 0
  std::uint16_t lanes;  ///< of the pack that hops
  std::uint16_t move;   ///< the index of its LaneMove
};

/// A hop's first block is permuted as the products read it. Patches go in before that, so their
/// moves count the lanes as that block has them.
struct LaneMove {
  using Lanes = std::array<int, PackFrame::max_lanes>;

  Lanes from;        ///< the lane of the piece's block that each one takes
  LaneMask patched;  ///< the lanes that a patch replaces
};

/// Numbers the packs that hop.
struct StarNumbers {
  Coords span;
  int halving;  ///< 1 if they have one parity

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(const Coords& position) const {
    return Box{{}, span}.index(position) >> halving;
  }
};

struct StarPieces {
  /// For the hops from a field that is read through `map`, with the ghosts of `halo`.
  StarPieces(const SiteMap& map, const Exchange& halo, int rays);

  StarNumbers numbers;
  /// The first piece of every hop, by pack, axis and ray. The patches follow.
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
  StarNumbers numbers;
  const Piece* pieces;
  const PackMove<Stored>* moves;
  int ghost_blocks;
};

/// Serves any number of sources.
template <class F>
class StarTable {
  using Stored = typename F::stored_type;

 public:
  /// The lattice's table for the hops from the sites of `in` that have the halo's parity.
  static StarMap<Stored> kept(const F& in, const Exchange& halo, int rays) {
    if constexpr (decltype(F::raw_accessor_type::storage)::has_packs) {
      Key key{in.options(), halo.options(), rays};
      key.field.components = 1;
      const auto fits = [&](const StarTable& table) { return table.m_key == key; };
      const auto make = [&] { return StarTable(key, in, halo); };
      const StarTable& table = kept_by(in.lattice()).template find<StarTable>(fits, make);
      const StarPieces& found = table.m_found;
      return {found.numbers, found.pieces.data(), table.m_moves.data(), found.ghost_blocks};
    } else {
      return {};
    }
  }

 private:
  struct Key {
    FieldOptions field;
    HaloOptions halo;
    int rays;

    friend bool operator==(const Key&, const Key&) = default;
  };

  StarTable(const Key& key, const F& in, const Exchange& halo)
      : m_key(key), m_found(stencil_accessor(in).storage.map, halo, key.rays) {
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
