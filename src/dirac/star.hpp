#pragma once

/// \file
/// A site's star: the vectors of several sources one and three steps along each axis.
///
/// A host finds them in a table, so that no call takes the sums out of its registers.

#include <quarkos/field/detail/prefetch.hpp>

#include "dirac/star_table.hpp"

namespace quarkos::detail {

/// The sources of one task. Those past the last repeat it, so that all tasks run the same code.
struct Sources {
  int first;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION int offset(int n) const {
    return n == 0 || n < count ? n : count - 1;
  }
};

/// For single sites, which load each vector when it is wanted.
template <class F, int Together, int RayCount, class Site, class In>
class Star {
 public:
  static constexpr bool looks_ahead = false;

  /// The vectors of one hop.
  template <int Steps>
  struct Ray {
    const Star& star;
    int mu;

    KOKKOS_FORCEINLINE_FUNCTION auto vector(int source) const {
      return star.m_in.neighbor(star.m_x, mu, Steps,
                                star.m_sources.first + star.m_sources.offset(source));
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION Star(const StarMap<typename F::stored_type>& /*map*/, const Site& x,
                                   const In& in, const Sources& sources)
      : m_x(x), m_in(in), m_sources(sources) {}

 private:
  const Site& m_x;
  const In& m_in;
  Sources m_sources;
};

/// Reads an entry at a time, and so with few registers.
template <class Stored>
struct PermutedVector {
  const Pack<Stored>* packs;
  const Permutation<Stored>* lanes;

  KOKKOS_FORCEINLINE_FUNCTION Pack<Stored> stored(int i) const {
    return permutes_quickly ? (*lanes)(packs[i]) : packs[i];
  }
  KOKKOS_FORCEINLINE_FUNCTION Complex<Pack<Stored>> operator[](int row) const {
    return {stored(2 * row), stored(2 * row + 1)};
  }
};

template <class F, int Together, int RayCount, class Real, class In>
class Star<F, Together, RayCount, SitePack<Real>, In> {
  using Stored = typename F::stored_type;
  static constexpr int size = F::record_size;
  static constexpr std::int64_t task_bytes = sizeof(Pack<Stored>) * size * Together;

 public:
  /// One source's vectors mostly stay in the cache, and pacing would slow its shorter hops.
  static constexpr bool looks_ahead = Together > 1;

  /// Each hop puts in its own patches. Done all at once, they would stop the stream of links for
  /// too long.
  template <int Steps>
  class Ray {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Ray(const Star& star, int mu)
        : m_sources(star.m_sources), m_mu(mu) {
      const Piece* piece = star.m_hops + mu * RayCount + ray_of<Steps>;
      m_packs = m_first = star.packs_of(*piece);
      m_lanes = &star.m_map.moves[piece->move].permute;
      const int count = Together > 1 && m_sources.count < Together ? m_sources.count : Together;
      while (piece->next != 0) {
        piece = star.m_map.pieces + piece->next;
        if ((piece->lanes & star.m_active) == 0) continue;  // its ghosts may be on their way
        const PackMove<Stored> move = star.m_map.moves[piece->move];
        const Pack<Stored>* patch = star.packs_of(*piece);
        if constexpr (looks_ahead) prefetch<task_bytes>(patch, 1);
        for (int at = 0; at < count * size; at += size)
          merge_lanes<size>(m_patched + at, move.blend, patch + at, move.permute, m_packs + at);
        m_packs = m_patched;
      }
    }
    Ray(const Ray&) = delete;
    Ray& operator=(const Ray&) = delete;

    KOKKOS_FORCEINLINE_FUNCTION auto vector(int source) const {
      const PermutedVector<Stored> found{m_packs + m_sources.offset(source) * size, m_lanes};
      if constexpr (std::is_floating_point_v<Stored>) {
        return found;
      } else {
        Record<Pack<Stored>, size> record;
        QUARKOS_UNROLL
        for (int i = 0; i < size; ++i) record[i] = found.stored(i);
        return Codec<kind::Vectors, Half>::decode(record, Coords{}, 0);
      }
    }

    /// Asks for one third of what the next task reads in this hop. The vectors along x and y were
    /// read a short while ago.
    KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int third) const {
      if (m_mu >= 2) prefetch<task_bytes / 3>(m_first, 3 + third);
    }

   private:
    Sources m_sources;
    int m_mu;
    const Pack<Stored>* m_first;
    const Pack<Stored>* m_packs;
    const Permutation<Stored>* m_lanes;
    Pack<Stored> m_patched[Together * size];
  };

  KOKKOS_FORCEINLINE_FUNCTION Star(const StarMap<Stored>& map, const SitePack<Real>& x,
                                   const In& in, const Sources& sources)
      : m_map(map),
        m_sources(sources),
        m_active(x.active),
        m_hops(map.pieces + map.numbers(x.position) * 4 * RayCount),
        m_block_size(std::ptrdiff_t{size} * in.storage().components),
        m_field(in.storage().packs_of(0, sources.first)),
        m_ghosts_end(in.incoming().packs(0, sources.first) + map.ghost_blocks * m_block_size) {}

  /// Asks for this task's values of a field at x.
  template <class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_local(const Accessor& field,
                                               const SitePack<Real>& x) const {
    prefetch<task_bytes>(field.storage.packs_of(field.storage.map.place_of(x), m_sources.first), 0);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION const Pack<Stored>* packs_of(const Piece& piece) const {
    return (piece.block < 0 ? m_ghosts_end : m_field) + piece.block * m_block_size;
  }

  StarMap<Stored> m_map;
  Sources m_sources;
  LaneMask m_active;
  const Piece* m_hops;
  std::ptrdiff_t m_block_size;  // in packs
  const Pack<Stored>* m_field;
  const Pack<Stored>* m_ghosts_end;
};

}  // namespace quarkos::detail
