#pragma once

/// \file
/// A site's star: the vectors of several sources one and three steps along each axis.
///
/// A host finds them all before it multiplies, so that no call or branch takes the sums out of its
/// registers. Most lie in one block whose lanes need at most a permutation, which a table gives.

#include <vector>

#include <quarkos/field/detail/order.hpp>
#include <quarkos/field/detail/prefetch.hpp>

namespace quarkos::detail {

/// The hops along one axis, as `ray_steps(n)` numbers them.
inline constexpr int most_rays = 4;
KOKKOS_FORCEINLINE_FUNCTION constexpr int ray_steps(int ray) {
  return (ray < 2 ? 1 : 3) * (ray % 2 == 0 ? 1 : -1);
}
template <int Steps>
inline constexpr int ray_of = (Steps * Steps > 1 ? 2 : 0) + (Steps < 0 ? 1 : 0);

/// Hardware without fused multiply-adds is too old to permute by a register either.
inline constexpr bool permutes_quickly = has_fma;

/// The hops from one position along one axis.
template <class Stored>
struct Rays {
  Permutation<Stored> lanes[most_rays];
  /// In packs, from SiteMap::place_opposite.
  std::ptrdiff_t offsets[most_rays];
  /// The parts by which those permutations move the lanes.
  int turns[most_rays];
  /// A bit for each hop whose block lacks some ghosts.
  unsigned ghosted;
  /// The same for those that have no one block, as they meet a border or idle lanes.
  unsigned scattered;
};

/// What a kernel gets of a StarTable: for each axis, the Rays of each position.
template <class Stored>
struct StarMap {
  const Rays<Stored>* along[4];
};

/// Empty for a field that is not folded.
template <class F>
class StarTable {
  using Stored = typename F::stored_type;

 public:
  explicit StarTable([[maybe_unused]] const F& field) {
    if constexpr (decltype(F::raw_accessor_type::storage)::has_packs) {
      const PackFrame frame(FieldInternals::shape(field).fold, field.lattice().local_extents(), 0);
      const SiteMap map = stencil_accessor(field).storage.map;
      const Coords split = field.lattice().border(1);
      m_rays.reserve(frame.fold.span.sum());
      for (int axis = 0; axis < 4; ++axis) {
        m_map.along[axis] = m_rays.data() + m_rays.size();
        for (int at = 0; at < frame.fold.span[axis]; ++at) {
          m_rays.push_back(rays_from({frame, hop(Coords{}, axis, at), 0}, axis, map,
                                     split[axis] == 0, F::record_size * field.components()));
        }
      }
    }
  }
  StarTable(const StarTable&) = delete;
  StarTable& operator=(const StarTable&) = delete;

  const StarMap<Stored>& map() const { return m_map; }

 private:
  static Rays<Stored> rays_from(const SitePack<typename F::real_type>& x, int axis,
                                const SiteMap& map, bool wraps, std::ptrdiff_t packs_in_a_block) {
    const auto own = own_lanes<LaneNumbers<Stored>>();
    const Permutation<Stored> same(own);
    Rays<Stored> rays{{same, same, same, same}, {}, {}, 0, 0};
    for (int ray = 0; ray < most_rays; ++ray) {
      int steps = ray_steps(ray);
      if (!x.stays_in_part(axis, steps)) {
        if (!map.rotates(axis) || (map.is_cut(axis) && !permutes_quickly)) {
          rays.scattered |= 1U << ray;
          continue;
        }
        if (!wraps) rays.ghosted |= 1U << ray;
        rays.turns[ray] = divide_down(x.position[axis] + steps, x.frame->fold.span[axis]);
        auto lanes = own;
        steps = map.rotate(axis, x.position[axis] + steps, lanes) - x.position[axis];
        rays.lanes[ray] = Permutation<Stored>(lanes);
      }
      rays.offsets[ray] = packs_in_a_block * (map.place_in_part(x.position, axis, steps) -
                                              map.place_opposite(x.position));
    }
    return rays;
  }

  std::vector<Rays<Stored>> m_rays;
  StarMap<Stored> m_map{};
};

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

  KOKKOS_FORCEINLINE_FUNCTION Star(const StarMap<typename F::stored_type>& /*map*/, const Site& x,
                                   const In& in, const Sources& sources)
      : m_x(x), m_in(in), m_sources(sources) {}

  template <int Steps>
  KOKKOS_FORCEINLINE_FUNCTION auto vector(int mu, int source) const {
    return m_in.neighbor(m_x, mu, Steps, m_sources.first + m_sources.offset(source));
  }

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

  KOKKOS_FORCEINLINE_FUNCTION Star(const StarMap<Stored>& map, const SitePack<Real>& x,
                                   const In& in, const Sources& sources)
      : m_sources(sources) {
    const auto& storage = in.storage();
    const Pack<Stored>* centre =
        storage.packs_of(storage.map.place_opposite(x.position), sources.first);
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      const Rays<Stored>& rays = map.along[mu][x.position[mu]];
      m_lanes[mu] = rays.lanes;
      QUARKOS_UNROLL
      for (int ray = 0; ray < RayCount; ++ray) m_packs[mu][ray] = centre + rays.offsets[ray];
      for (unsigned left = rays.scattered % (1U << RayCount); left != 0; left &= left - 1)
        gather(x, in, mu, lowest_bit(left));
      if (rays.ghosted != 0) add_ghosts(x, in, mu, rays);
    }
  }
  Star(const Star&) = delete;
  Star& operator=(const Star&) = delete;

  template <int Steps>
  KOKKOS_FORCEINLINE_FUNCTION auto vector(int mu, int source) const {
    const PermutedVector<Stored> found{m_packs[mu][ray_of<Steps>] + m_sources.offset(source) * size,
                                       m_lanes[mu] + ray_of<Steps>};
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
  template <int Steps>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int mu, int third) const {
    if (mu >= 2) prefetch<task_bytes / 3>(m_packs[mu][ray_of<Steps>], 3 + third);
  }

  /// Asks for this task's values of a field at x.
  template <class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_local(const Accessor& field,
                                               const SitePack<Real>& x) const {
    prefetch<task_bytes>(field.storage.packs_of(field.storage.map.place_of(x), m_sources.first), 0);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_ghosts(const SitePack<Real>& x, const In& in, int mu,
                                              const Rays<Stored>& rays) {
    const int count = m_sources.count < Together ? m_sources.count : Together;
    QUARKOS_UNROLL
    for (int ray = 0; ray < RayCount; ++ray) {
      if ((rays.ghosted >> ray & 1U) == 0) continue;
      m_packs[mu][ray] =
          in.with_ghosts(m_packs[mu][ray], rays.turns[ray], x, mu, ray_steps(ray), m_sources.first,
                         Together == 1 ? 1 : count, m_spare[mu][ray]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void gather(const SitePack<Real>& x, const In& in, int mu, int ray) {
    Pack<Stored>* spare = m_spare[mu][ray];
    m_packs[mu][ray] = in.find(x, mu, ray_steps(ray), m_sources.first, spare);
    if (m_packs[mu][ray] != spare) return;
    for (int n = 1; n < Together && n < m_sources.count; ++n)
      in.find(x, mu, ray_steps(ray), m_sources.first + n, spare + n * size);
  }

  Sources m_sources;
  const Pack<Stored>* m_packs[4][RayCount];
  const Permutation<Stored>* m_lanes[4];
  Pack<Stored> m_spare[4][RayCount][Together * size];
};

}  // namespace quarkos::detail
