#include "support/lattices.hpp"

#include <cstdlib>

#include "halo/device.hpp"

namespace quarkos::test {

namespace {

/// Trials on each of the many lattices would take longer than the tests.
std::shared_ptr<Context> untuned() {
  return std::make_shared<Context>(ContextOptions{.tuning = false});
}

}  // namespace

int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

std::vector<Lattice> every_decomposition(const plain::Site& extents) {
  std::vector<Lattice> lattices;
  const auto add = [&](LatticeOptions options) {
    options.context = untuned();
    lattices.emplace_back(coords_of(extents), MPI_COMM_WORLD, options);
  };
  for (const plain::Site& place : plain::all_sites(extents)) {
    const Coords grid = coords_of(place) + Coords{1, 1, 1, 1};
    bool fits = grid.product() == world_size();
    for (int axis = 0; axis < 4; ++axis) fits = fits && extents[axis] % grid[axis] == 0;
    if (fits) add({.grid = grid});
  }
  if (world_size() == 1) {
    add({.forced_halos = {Axis::t}});
    add({.forced_halos = {Axis::x, Axis::y, Axis::z, Axis::t}});
  }
  EXPECT_FALSE(lattices.empty()) << world_size() << " ranks cannot share " << coords_of(extents);
  return lattices;
}

std::vector<Lattice> every_split(const plain::Site& extents) {
  const std::vector<Lattice> grids = every_decomposition(extents);
  std::vector<Lattice> lattices;
  for (unsigned mask = 1; mask < 16; ++mask) {
    LatticeOptions options{.context = untuned()};
    Coords split{};
    for (int axis = 0; axis < 4; ++axis) {
      split[axis] = static_cast<int>(mask >> axis & 1U);
      if (split[axis] == 1) options.forced_halos.push_back(static_cast<Axis>(axis));
    }
    for (std::size_t i = 0; i < grids.size() && options.grid == Coords{}; ++i) {
      const Coords grid = grids[(i + mask) % grids.size()].grid();
      bool fits = true;
      for (int axis = 0; axis < 4; ++axis) fits = fits && (grid[axis] == 1 || split[axis] == 1);
      if (fits) options.grid = grid;
    }
    if (options.grid != Coords{})
      lattices.emplace_back(coords_of(extents), MPI_COMM_WORLD, options);
  }
  return lattices;
}

std::vector<Lattice> every_transport(const plain::Site& extents) {
  const detail::Gpu gpu = detail::gpu_of(Kokkos::DefaultExecutionSpace{});
  const bool has_direct = !gpu || detail::make_gpu_device(*gpu)->machine().mpi_is_gpu_aware == true;
  std::vector<Lattice> lattices;
  for (const Transport transport : transports) {
    if (transport == Transport::direct && !has_direct) continue;
    lattices.emplace_back(coords_of(extents), MPI_COMM_WORLD,
                          LatticeOptions{.forced_halos = {Axis::x, Axis::y, Axis::z, Axis::t},
                                         .context = untuned(),
                                         .transport = transport});
  }
  return lattices;
}

std::string describe(const Lattice& lattice) {
  return detail::concatenate("extents ", lattice.extents(), ", grid ", lattice.grid(), ", split ",
                             lattice.border(1), ", transport ", to_string(lattice.transport()));
}

std::optional<std::filesystem::path> data_folder() {
  const char* folder = std::getenv("QUARKOS_DATA_DIR");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

}  // namespace quarkos::test
