#include <quarkos/lattice/lattice.hpp>

#include <optional>
#include <tuple>

#include <quarkos/lattice/detail/kept.hpp>

#include "runtime/tuner.hpp"

namespace quarkos {
namespace {

using detail::require;

void check_extents(const Coords& extents) {
  for (const int extent : extents.values) {
    require(extent > 0 && extent % 2 == 0, "Lattice: extents ", extents,
            " must all be positive and even");
    require(extent <= Lattice::max_extent, "Lattice: extents ", extents, " pass the limit of ",
            Lattice::max_extent, " sites along an axis");
  }
  require(extents.product() <= Lattice::max_volume, "Lattice: extents ", extents,
          " pass the limit of ", Lattice::max_volume, " sites");
}

std::vector<int> rank_counts(int extent, int wanted) {
  if (wanted != 0) return {wanted};
  std::vector<int> divisors;
  for (int count = 1; count <= extent; ++count) {
    if (extent % count == 0) divisors.push_back(count);
  }
  return divisors;
}

/// Less surface first, then cuts across the slow axes, whose faces are contiguous in memory.
auto cost(const Coords& extents, const Coords& grid) {
  std::int64_t surface = 0;
  for (int axis = 0; axis < 4; ++axis) {
    if (grid[axis] > 1) surface += extents.product() / extents[axis] * grid[axis];
  }
  return std::tuple(surface, grid[0], grid[1], grid[2]);
}

}  // namespace

void detail::check(const char* call, Transport transport) {
  require(transports.front() <= transport && transport <= transports.back(), call,
          ": the transport is ", static_cast<int>(transport),
          ", which is no value of quarkos::Transport");
}

Coords detail::choose_grid(const Coords& extents, int ranks, const Coords& wanted) {
  for (int axis = 0; axis < 4; ++axis) {
    require(wanted[axis] >= 0, "Lattice: the grid ", wanted, " has a negative entry");
    require(wanted[axis] == 0 || extents[axis] % wanted[axis] == 0, "Lattice: the grid ", wanted,
            " does not divide the extents ", extents, " along ", "xyzt"[axis],
            "; choose divisors of the extents");
  }
  require(wanted.product() == 0 || wanted.product() == ranks, "Lattice: the grid ", wanted,
          " needs ", wanted.product(), " ranks, but there are ", ranks);

  std::optional<Coords> best;
  for (const int x : rank_counts(extents[0], wanted[0])) {
    for (const int y : rank_counts(extents[1], wanted[1])) {
      for (const int z : rank_counts(extents[2], wanted[2])) {
        for (const int t : rank_counts(extents[3], wanted[3])) {
          const Coords grid{x, y, z, t};
          if (grid.product() != ranks) continue;
          if (!best || cost(extents, grid) < cost(extents, *best)) best = grid;
        }
      }
    }
  }
  require(best.has_value(), "Lattice: no grid of ", ranks, " ranks",
          wanted == Coords{} ? "" : concatenate(" that agrees with ", wanted),
          " divides the extents ", extents, "; use another number of ranks");
  return *best;
}

Lattice::Lattice(const Coords& extents, MPI_Comm comm, const LatticeOptions& options)
    : m_communicator(std::make_shared<detail::Communicator>(comm)),
      m_context(options.context ? options.context : std::make_shared<Context>()),
      m_kept(std::make_shared<detail::Kept>()),
      m_transport(options.transport) {
  m_communicator->collectively([&] {
    check_extents(extents);
    detail::check("Lattice", m_transport);
    m_grid = detail::choose_grid(extents, ranks(), options.grid);
    for (const Axis axis : options.forced_halos) {
      require(Axis::x <= axis && axis <= Axis::t, "Lattice: forced_halos holds axis ",
              static_cast<int>(axis), "; axes are x, y, z and t");
      m_split[static_cast<int>(axis)] = 1;
    }
  });
  const auto require_same = [&](const char* what, const Coords& part) {
    m_communicator->require_same(what, std::vector<double>(part.values, part.values + 4));
  };
  require_same("Lattice: the extents", extents);
  require_same("Lattice: the grid's entries", m_grid);
  require_same("Lattice: the forced halos", m_split);
  require_same("Lattice: the transports", {static_cast<int>(m_transport), 0, 0, 0});
  tuner_of(*m_context).join(*m_communicator);

  const Coords place = Box{{}, m_grid}.site(rank());
  m_geometry.extents = extents;
  for (int axis = 0; axis < 4; ++axis) {
    m_geometry.local_extents[axis] = extents[axis] / m_grid[axis];
    m_geometry.origin[axis] = place[axis] * m_geometry.local_extents[axis];
    if (m_grid[axis] > 1) m_split[axis] = 1;
  }
}

int Lattice::neighbor(const Coords& offset) const {
  const Box all_ranks{{}, m_grid};
  Coords place = all_ranks.site(rank()) + offset;
  for (int axis = 0; axis < 4; ++axis) place[axis] = detail::wrap(place[axis], m_grid[axis]);
  return static_cast<int>(all_ranks.index(place));
}

Coords Lattice::border(int depth) const {
  return {depth * m_split[0], depth * m_split[1], depth * m_split[2], depth * m_split[3]};
}

}  // namespace quarkos
