#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

#include <quarkos/lattice/geometry.hpp>
#include <quarkos/lattice/transport.hpp>
#include <quarkos/runtime/context.hpp>
#include <quarkos/runtime/detail/communicator.hpp>

namespace quarkos {

namespace detail {
class Kept;
}

struct LatticeOptions {
  /// Ranks along each axis. Quarkos chooses those left at 0, for the least surface.
  Coords grid = {};
  /// Axes that exchange halos even if one rank spans them.
  std::vector<Axis> forced_halos = {};
  /// One with options of its own, or another lattice's to share it.
  std::shared_ptr<Context> context = {};
  /// For all halos on the lattice, those of the library's plans too, that name none of their own.
  Transport transport = Transport::automatic;
};

/// A periodic four-dimensional lattice, cut into equal boxes with one for each rank. Ranks are
/// numbered over the grid with x fastest. Copies are cheap and refer to the same lattice.
class Lattice {
 public:
  static constexpr int max_extent = 1 << 14;
  static constexpr std::int64_t max_volume = std::int64_t{1} << 37;

  /// Collective over `comm`, which is duplicated. Extents must be even; local ones need not be.
  Lattice(const Coords& extents, MPI_Comm comm, const LatticeOptions& options = {});

  const Geometry& geometry() const { return m_geometry; }
  const Coords& extents() const { return m_geometry.extents; }
  const Coords& local_extents() const { return m_geometry.local_extents; }
  std::int64_t volume() const { return extents().product(); }
  std::int64_t local_volume() const { return local_extents().product(); }

  const Coords& grid() const { return m_grid; }
  int rank() const { return m_communicator->rank(); }
  int ranks() const { return m_communicator->size(); }

  /// The rank `offset` steps away on the periodic rank grid.
  int neighbor(const Coords& offset) const;

  /// `depth` on the axes that exchange halos and 0 on the others: the border that a stencil of
  /// that reach needs.
  Coords border(int depth) const;

  Transport transport() const { return m_transport; }
  const std::shared_ptr<Context>& context() const { return m_context; }

  /// Whether both are copies of one lattice.
  friend bool operator==(const Lattice& a, const Lattice& b) {
    return a.m_communicator == b.m_communicator;
  }

  /// The library's own communicator. Not part of the stable interface.
  friend const detail::Communicator& communicator_of(const Lattice& lattice) {
    return *lattice.m_communicator;
  }
  friend detail::Kept& kept_by(const Lattice& lattice) { return *lattice.m_kept; }
  /// A copy for what the lattice may itself keep, which must not keep it alive.
  friend Lattice without_kept(Lattice lattice) {
    lattice.m_kept.reset();
    return lattice;
  }
  /// A copy whose ranks hold only `extent` slices across an axis, and exchange nothing along it. It
  /// is for the halos of a plan's scratch alone: it shares all that the lattice keeps.
  friend Lattice slab_of(Lattice lattice, int axis, int extent) {
    lattice.m_geometry.local_extents[axis] = extent;
    lattice.m_split[axis] = 0;
    return lattice;
  }

 private:
  std::shared_ptr<const detail::Communicator> m_communicator;
  std::shared_ptr<Context> m_context;
  std::shared_ptr<detail::Kept> m_kept;
  Geometry m_geometry{};
  Coords m_grid{};
  Coords m_split{};
  Transport m_transport;
};

namespace detail {

void check(const char* call, Transport transport);

/// The grid of `ranks` ranks with the least surface among those that agree with the non-zero
/// entries of `wanted`.
Coords choose_grid(const Coords& extents, int ranks, const Coords& wanted);

/// Runs `step`, which must not communicate, and throws on all ranks if it threw on any.
template <class Step>
auto collectively(const Lattice& lattice, Step&& step) {
  return communicator_of(lattice).collectively(std::forward<Step>(step));
}

}  // namespace detail
}  // namespace quarkos
