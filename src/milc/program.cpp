#include "program.hpp"

#include <algorithm>
#include <array>

#include "failure.hpp"

extern "C" {
[[gnu::weak]] int mynode();
[[gnu::weak]] int node_number(int x, int y, int z, int t);
/// Some layouts return a size_t, whose low half is the same number.
[[gnu::weak]] int node_index(int x, int y, int z, int t);
[[gnu::weak]] int get_nreps();
[[gnu::weak]] int* get_loop_length();
[[gnu::weak]] int* get_loop_num();
[[gnu::weak]] extern void** eigVec;
}

namespace quarkos::milc {
namespace {

bool knows_layout() { return mynode != nullptr && node_number != nullptr && node_index != nullptr; }

bool is_here(const Coords& x) { return node_number(x[0], x[1], x[2], x[3]) == mynode(); }

constexpr const char* other_layout = "; build MILC with its default layout, layout_hyper_prime";

}  // namespace

int own_box(const Coords& extents, const Coords& grid, int rank) {
  if (!knows_layout()) return rank;
  for (int box = 0; box < grid.product(); ++box) {
    Coords corner = Box{{}, grid}.site(box);
    for (int axis = 0; axis < 4; ++axis) corner[axis] *= extents[axis] / grid[axis];
    if (is_here(corner)) return box;
  }
  require(false, "MILC gives this rank none of the boxes of the rank grid ", grid, other_layout);
  return 0;
}

void require_usual_order(const Lattice& lattice) {
  if (!knows_layout()) return;
  const Geometry& geometry = lattice.geometry();
  const Checkerboard sites = geometry.sites();
  for (std::int64_t n = 0; n < lattice.local_volume(); ++n) {
    const Coords local = sites.box.site(n);
    const Coords x = geometry.global(local);
    require(is_here(x), "MILC keeps the site ", x, " on another rank than the rest of its box",
            other_layout);
    const std::int64_t usual =
        sites.index(local) + (sites.parity(local) == Parity::odd ? sites.count(Parity::even) : 0);
    const int index = node_index(x[0], x[1], x[2], x[3]);
    require(index == usual, "MILC keeps the site ", x, " at index ", index, " and not at ", usual,
            other_layout);
  }
}

bool holds_eigenvectors() { return &eigVec != nullptr && eigVec != nullptr; }

bool has_usual_loops(int shapes) {
  if (get_nreps == nullptr || get_loop_length == nullptr || get_loop_num == nullptr) return true;
  // No other shapes have these lengths and as many loops at a site.
  constexpr std::array lengths{4, 6, 6};
  constexpr std::array counts{6, 12, 16};
  return get_nreps() == 1 &&
         std::equal(lengths.data(), lengths.data() + shapes, get_loop_length()) &&
         std::equal(counts.data(), counts.data() + shapes, get_loop_num());
}

}  // namespace quarkos::milc
