#pragma once

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/detail/fold.hpp>

namespace quarkos {

enum class TimeBoundary { periodic, antiperiodic };

/// The real factor by which a field's links differ from unitary ones. A compressed field divides
/// it out to store a link and multiplies it back to read one. It describes the values and never
/// changes them: apply_conventions() does that.
struct LinkConventions {
  /// η_x = (−1)^t, η_y = (−1)^(t+x), η_z = (−1)^(t+x+y), η_t = 1.
  bool staggered_phases = false;
  /// Antiperiodic: time links that cross from the last time slice to the first are negated.
  TimeBoundary time_boundary = TimeBoundary::periodic;
  /// ξ: spatial links are divided by it.
  double anisotropy = 1;
  /// All links are multiplied by it, as long links are by their path weight.
  double scale = 1;
  /// The lattice spacings that a link spans: 1, or 3 for long links.
  int hops = 1;

  friend bool operator==(const LinkConventions&, const LinkConventions&) = default;
};

namespace detail {

void check(const LinkConventions& conventions);

/// The factor that conventions give to each link.
class LinkFactor {
 public:
  LinkFactor(const Geometry& geometry, const LinkConventions& conventions)
      : m_origin(geometry.origin),
        m_times(geometry.extents[3]),
        m_far_past(divide_up(furthest_hop, geometry.extents[3]) * geometry.extents[3]),
        m_crossing_hops(conventions.time_boundary == TimeBoundary::antiperiodic ? conventions.hops
                                                                                : 0),
        m_staggered(conventions.staggered_phases ? 1 : 0),
        m_spatial(conventions.scale / conventions.anisotropy),
        m_temporal(conventions.scale) {}

  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Coords& site, int mu) const {
    return in_lanes<double>(site, mu);
  }

  /// The same as a number or a pack.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T in_lanes(const Coords& site, int mu) const {
    const Coords x = site + m_origin;
    if (mu == 3) {
      // With two time slices, a long link can cross the boundary twice.
      const int t = x[3] + m_far_past;
      const int crossings = m_times.quotient(t + m_crossing_hops) - m_times.quotient(t);
      return (crossings & 1) != 0 ? -static_cast<T>(m_temporal) : static_cast<T>(m_temporal);
    }
    const int exponent = x[3] + (mu > 0 ? x[0] : 0) + (mu > 1 ? x[1] : 0);
    return (exponent & m_staggered) != 0 ? -static_cast<T>(m_spatial) : static_cast<T>(m_spatial);
  }
  template <class T, class Real>
  KOKKOS_FORCEINLINE_FUNCTION T in_lanes(const SitePack<Real>& sites, int mu) const {
    T factors = broadcast<T>((*this)(sites.position, mu));
    // Lanes lie an even number of sites apart, so only the boundary tells them apart.
    if (mu == 3 && sites.frame->fold.parts[3] > 1) {
      for_each_lane(sites,
                    [&](int lane, const Coords& x) { set_lane(factors, lane, (*this)(x, mu)); });
    }
    return factors;
  }

 private:
  Coords m_origin;
  Divisor m_times;
  int m_far_past;  // whole periods that make any time positive
  int m_crossing_hops;
  int m_staggered;
  double m_spatial;
  double m_temporal;
};

}  // namespace detail
}  // namespace quarkos
