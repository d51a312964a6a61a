#pragma once

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/coords.hpp>

namespace quarkos::detail {

/// `count` slices across `axis`, `step` apart.
struct Slices {
  int axis = -1;  ///< negative: all slices
  int first = 0;
  int count = 0;
  int step = 1;
};

/// As a tile's extent: that of any lattice.
inline constexpr int untiled = 1 << 20;

/// The sites that a kernel visits.
struct Sweep {
  Box box;
  Parity parity = Parity::both;
  int tasks = 1;       ///< independent calls at each site; they run side by side and share cache
  Slices slices = {};  ///< in positions within a part, if the sweep is over packs
  /// On a GPU, start where the last kernel ended, whose data is still in the cache.
  bool backwards = false;
  /// About how many rows in y and planes in z a tile has. Three time slices of a tile should fit in
  /// the cache.
  int tile_rows = 8;
  int tile_planes = untiled;
};

/// The order of a sweep: whole rows in x, then tiles in y and z that extend through all of t, so
/// that a site's neighbours are still in cache when it needs them.
class Traversal {
 public:
  using Place = Coords;

  Traversal(const Sweep& sweep, int origin_parity);

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return m_size; }

  int fastest_axis() const { return m_row.value() > 1 ? 0 : 1; }

  /// Sets x to the n-th site. False if that place is empty, as at the end of an odd row.
  KOKKOS_FORCEINLINE_FUNCTION bool site(int n, Coords& x) const {
    const int along_row = m_row.pop_digit(n);
    x = row_start(n);
    x[0] += offset_of(along_row);
    return x[0] < m_row_end;
  }

  /// Calls `visit(x)` for the sites in the places from `first` to below `end`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int first, int end, const Visit& visit) const {
    int row = first;
    int along_row = first < end ? m_row.pop_digit(row) : 0;
    for (int left = end - first; left > 0; along_row = 0) {
      const Coords start = row_start(row++);
      for (; along_row < m_row.value() && left > 0; ++along_row, --left) {
        const int x = start[0] + offset_of(along_row);
        if (x < m_row_end) visit(Coords{x, start[1], start[2], start[3]});
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Coords row_start(int n) const {
    Coords x;
    const int y = m_tile_y.pop_digit(n);
    const int z = m_tile_z.pop_digit(n);
    x[3] = m_first[3] + m_step[3] * m_times.pop_digit(n);
    x[2] = m_first[2] + m_step[2] * (z + m_tile_z.value() * m_tiles_z.pop_digit(n));
    x[1] = m_first[1] + m_step[1] * (y + m_tile_y.value() * n);
    x[0] = m_first[0] + ((m_first[0] + x[1] + x[2] + x[3] + m_parity_shift) & m_parity_mask);
    return x;
  }

  /// A row's first half steps by two, then its second half fills the gaps: fields store the
  /// parities apart.
  KOKKOS_FORCEINLINE_FUNCTION int offset_of(int along_row) const {
    return along_row < m_half_row ? 2 * along_row : 2 * (along_row - m_half_row) + 1;
  }

  Coords m_first;
  Coords m_step{1, 1, 1, 1};
  Divisor m_row, m_tile_y, m_tile_z, m_times, m_tiles_z;
  int m_half_row = 0;
  int m_row_end = 0;
  int m_parity_shift = 0;
  int m_parity_mask = 0;
  int m_size = 0;
};

}  // namespace quarkos::detail
