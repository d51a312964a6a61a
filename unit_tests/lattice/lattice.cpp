// Rank grids and index maps.

#include <gtest/gtest.h>
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include <quarkos/lattice/lattice.hpp>

#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

constexpr plain::Site extents{6, 4, 10, 12};

TEST(RankGrid, HasTheLeastSurface) {
  using detail::choose_grid;
  EXPECT_EQ(choose_grid({32, 32, 32, 64}, 4, {}), (Coords{1, 1, 1, 4}));
  EXPECT_EQ(choose_grid({64, 8, 8, 8}, 2, {}), (Coords{2, 1, 1, 1}));
  EXPECT_EQ(choose_grid({4, 6, 8, 10}, 3, {}), (Coords{1, 3, 1, 1}));
  EXPECT_EQ(choose_grid({6, 6, 6, 6}, 16, {}), (Coords{2, 2, 2, 2}));
  EXPECT_EQ(choose_grid({8, 8, 8, 8}, 2, {}), (Coords{1, 1, 1, 2})) << "ties go to the slow axes";
}

TEST(RankGrid, KeepsTheEntriesThatTheCallerGives) {
  EXPECT_EQ(detail::choose_grid({4, 6, 8, 10}, 4, {2, 0, 0, 0}), (Coords{2, 1, 1, 2}));
  EXPECT_EQ(detail::choose_grid({4, 6, 8, 10}, 2, {0, 0, 0, 1}), (Coords{1, 1, 2, 1}));
}

TEST(RankGrid, IsRefusedIfItCannotShareTheLattice) {
  const auto choosing = [](int ranks, const Coords& wanted) {
    return [=] { detail::choose_grid({4, 6, 8, 10}, ranks, wanted); };
  };
  EXPECT_THAT(choosing(7, {}), refuses("no grid of 7 ranks"));
  EXPECT_THAT(choosing(3, {0, 1, 0, 0}), refuses("agrees with 0,1,0,0"));
  EXPECT_THAT(choosing(3, {1, 1, 3, 1}), refuses("does not divide the extents 4,6,8,10 along z"));
  EXPECT_THAT(choosing(2, {2, 2, 1, 1}), refuses("needs 4 ranks, but there are 2"));
  EXPECT_THAT(choosing(2, {-2, -1, 1, 1}), refuses("negative"));
}

auto making(const Coords& size, const LatticeOptions& options = {}) {
  return [=] { const Lattice lattice(size, MPI_COMM_WORLD, options); };
}

TEST(Lattice, RefusesBadArguments) {
  EXPECT_THAT(making({12, 4, 5, 4}), refuses("positive and even"));
  EXPECT_THAT(making({12, 0, 4, 4}), refuses("positive and even"));
  EXPECT_THAT(making({12, 4, 4, 1 << 15}), refuses("along an axis"));
  EXPECT_THAT(making({1 << 14, 1 << 14, 1 << 14, 1 << 14}), refuses("pass the limit"));
  EXPECT_THAT(making({12, 4, 4, 4}, {.grid = {0, 3, 0, 0}}), refuses("does not divide"));
}

TEST(Lattice, RefusesRanksThatDisagree) {
  if (world_size() == 1) GTEST_SKIP() << "needs several ranks";
  const bool last = detail::Communicator(MPI_COMM_WORLD).rank() == world_size() - 1;
  const Coords size{12, 12, 4, 4};
  EXPECT_THAT(making({12, 12, 4, last ? 5 : 4}), refuses("positive and even (on rank"));
  EXPECT_THAT(making({12, 12, 4, last ? 6 : 4}), refuses("differ between ranks"));
  EXPECT_THAT(making(size, {.grid = {last ? 0 : 1, last ? 1 : 0, 1, 1}}),
              refuses("grid's entries"));
  EXPECT_THAT(making(size, {.forced_halos = {last ? Axis::z : Axis::t}}), refuses("forced halos"));
}

TEST(Lattice, HasABorderOnSplitAndForcedAxes) {
  const Lattice lattice({12, 4, 6, 8}, MPI_COMM_WORLD,
                        {.grid = {0, 1, 1, 1}, .forced_halos = {Axis::z}});
  EXPECT_EQ(lattice.border(3), (Coords{world_size() > 1 ? 3 : 0, 0, 3, 0}));
}

TEST(Lattice, SharesAContextOnlyIfAsked) {
  const Lattice first(coords_of(extents), MPI_COMM_WORLD);
  const Lattice sharing(coords_of(extents), MPI_COMM_WORLD, {.context = first.context()});
  const Lattice apart(coords_of(extents), MPI_COMM_WORLD);
  first.context()->declare({.flops = 3, .bytes = 5});
  EXPECT_EQ(sharing.context()->work().bytes, 5);
  EXPECT_EQ(apart.context()->work().bytes, 0);
  EXPECT_FALSE(first == sharing);
}

TEST(Lattice, GivesEachSiteToOneRankAndKnowsWhich) {
  const auto sites = plain::all_sites(extents);
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const Geometry& geometry = lattice.geometry();
    std::vector<Coords> origins(lattice.ranks());
    MPI_Allgather(geometry.origin.values, 4, MPI_INT, origins.data(), 4, MPI_INT, MPI_COMM_WORLD);
    EXPECT_EQ(lattice.local_volume() * lattice.ranks(), static_cast<std::int64_t>(sites.size()));

    // Sites of this rank, and of ranks up to two steps away in either sense.
    int wrong = 0;
    const Coords n = lattice.local_extents();
    for (const plain::Site& place : plain::all_sites({5, 5, 5, 5})) {
      const Coords offset = coords_of(place) - Coords{2, 2, 2, 2};
      const Coords within{n[0] - 1, n[1] / 2, 0, n[3] - 1};
      const Coords x =
          within + Coords{offset[0] * n[0], offset[1] * n[1], offset[2] * n[2], offset[3] * n[3]};
      const Coords global = origins[lattice.neighbor(offset)] + within;
      const bool right = geometry.global(x) == global &&
                         coords_of(sites[geometry.global_index(x)]) == global &&
                         (geometry.parity(x) == Parity::even) == (global.sum() % 2 == 0);
      if (!right) ++wrong;
    }
    EXPECT_EQ(wrong, 0);
  }
}

/// Walks through the box, counting the sites of each parity, and compares the map with the counts.
void expect_numbering(const Geometry& geometry, const Checkerboard& map, const Box& box) {
  SCOPED_TRACE(detail::concatenate("box from ", box.lower, " to ", box.upper));
  std::int64_t seen[2] = {};
  int wrong = 0;
  for (const plain::Site& place : plain::all_sites(site_of(box.extents()))) {
    const Coords x = box.lower + coords_of(place);
    const int odd = (x + geometry.origin).sum() % 2 == 0 ? 0 : 1;
    const Parity parity = odd == 0 ? Parity::even : Parity::odd;
    const std::int64_t lexicographic = seen[0] + seen[1];
    const bool right = box.index(x) == lexicographic && box.site(lexicographic) == x &&
                       map.index(x) == seen[odd] && map.site(parity, seen[odd]) == x;
    if (!right) ++wrong;
    ++seen[odd];
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(map.count(Parity::even), seen[0]);
  EXPECT_EQ(map.count(Parity::odd), seen[1]);
  EXPECT_EQ(map.count(Parity::both), seen[0] + seen[1]);
}

TEST(IndexMaps, NumberAnyBoxBothWays) {
  for (const Coords& origin : {Coords{0, 0, 0, 0}, Coords{0, 3, 0, 0}}) {
    const Geometry geometry{{6, 6, 6, 6}, {3, 3, 3, 3}, origin};
    for (const plain::Site& size : plain::all_sites({4, 4, 4, 3})) {
      const Box box{{-1, 0, 2, -2}, coords_of(size) + Coords{0, 1, 3, -1}};
      expect_numbering(geometry, geometry.sites(box), box);
    }
  }
}

TEST(IndexMaps, NumberSitesFacesAndGhostsBothWays) {
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const Geometry& geometry = lattice.geometry();
    const Coords n = lattice.local_extents();
    expect_numbering(geometry, geometry.sites(), {{}, n});
    for (int mu = 0; mu < 4; ++mu) {
      const auto axis = static_cast<Axis>(mu);
      const auto layers = [&](int first, int last) {
        return Box{hop({}, mu, first), hop(n, mu, last - n[mu])};
      };
      for (const int depth : {1, 3}) {
        const int held = std::min(depth, n[mu]);
        expect_numbering(geometry, geometry.face(axis, Side::lower, depth), layers(0, held));
        expect_numbering(geometry, geometry.face(axis, Side::upper, depth),
                         layers(n[mu] - held, n[mu]));
        expect_numbering(geometry, geometry.ghosts(axis, Side::lower, depth), layers(-depth, 0));
        expect_numbering(geometry, geometry.ghosts(axis, Side::upper, depth),
                         layers(n[mu], n[mu] + depth));
      }
    }
  }
}

TEST(IndexMaps, CountPast32Bits) {
  const Lattice lattice({192, 192, 192, 384}, MPI_COMM_WORLD);
  const Geometry& geometry = lattice.geometry();
  EXPECT_EQ(lattice.volume(), 2'717'908'992);
  EXPECT_EQ(geometry.global_index(Coords{191, 191, 191, 383} - geometry.origin), 2'717'908'991);

  const Checkerboard larger{{{}, {256, 256, 256, 512}}, 0};
  const Coords last{255, 255, 255, 511};
  EXPECT_EQ(larger.box.site(std::int64_t{1} << 32), (Coords{0, 0, 0, 256}));
  EXPECT_EQ(larger.count(Parity::odd), std::int64_t{1} << 32);
  EXPECT_EQ(larger.index(last), (std::int64_t{1} << 32) - 1);
  EXPECT_EQ(larger.site(Parity::even, larger.index(last)), last);
}

TEST(Geometry, InteriorAndBoundaryNumberEachSiteOnce) {
  for (const Coords& origin : {Coords{0, 0, 0, 0}, Coords{5, 0, 0, 0}}) {
    const Geometry geometry{{10, 6, 14, 6}, {5, 3, 7, 3}, origin};
    for (const Coords& depth :
         {Coords{}, Coords{1, 1, 1, 1}, Coords{2, 0, 3, 0}, Coords{0, 3, 1, 2}}) {
      std::vector<int> visits(geometry.local_box().volume());
      const auto visit = [&](const auto& sites, bool needs_ghosts) {
        for (const Parity parity : {Parity::even, Parity::odd}) {
          for (std::int64_t i = 0; i < sites.count(parity); ++i) {
            const Coords x = sites.site(parity, i);
            ASSERT_TRUE(geometry.local_box().contains(x));
            EXPECT_EQ(geometry.parity(x), parity);
            EXPECT_NE(geometry.local_box().contains(x + depth) &&
                          geometry.local_box().contains(x - depth),
                      needs_ghosts);
            ++visits[geometry.local_box().index(x)];
          }
        }
      };
      visit(geometry.interior(depth), false);
      visit(geometry.boundary(depth), true);
      EXPECT_THAT(visits, testing::Each(1)) << "depth " << depth;
    }
  }
}

}  // namespace
}  // namespace quarkos::test
