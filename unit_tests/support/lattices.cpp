#include "support/lattices.hpp"

#include <cstdlib>

namespace quarkos::test {

int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

std::vector<Lattice> every_decomposition(const plain::Site& extents) {
  std::vector<Lattice> lattices;
  const auto add = [&](const LatticeOptions& options) {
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

std::string describe(const Lattice& lattice) {
  return detail::concatenate("extents ", lattice.extents(), ", grid ", lattice.grid(), ", split ",
                             lattice.border(1));
}

std::optional<std::filesystem::path> data_folder() {
  const char* folder = std::getenv("QUARKOS_DATA_DIR");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

}  // namespace quarkos::test
