// Ghosts of host arrays.

#include <gtest/gtest.h>

#include "field/application_array.hpp"
#include "halo/ghosts.hpp"

namespace quarkos::test {
namespace {

/// Gets the ghosts of a host array by exchange and through the accessor.
template <class Kind>
void expect_array_ghosts(const plain::Links& values, const Lattice& lattice, Order order,
                         const HaloOptions& options) {
  SCOPED_TRACE(detail::concatenate(describe(lattice), ", ", describe(options), ", order ",
                                   static_cast<int>(order)));
  ApplicationArray<Kind, float> bare(lattice, order);
  ApplicationArray<Kind, float> exchanged(lattice, order, border_for(options));
  const ApplicationArray<Kind, float> read(lattice, order, border_for(options));
  bare.fill(values);
  exchanged.fill(values);

  Halo halo(HostSpace{}, bare.described(), options);
  halo.exchange(exchanged.described());
  halo.start(bare.described());
  halo.finish();
  read_ghosts(read.described(), halo, bare.described(), options);
  EXPECT_EQ(wrong_values(exchanged.described(), exchanged, values, options), 0) << "exchange";
  EXPECT_EQ(wrong_values(read.described(), read, values, options), 0) << "accessor";
  EXPECT_EQ(exchanged.sites_written(), read.sites_written());
}

TEST(ArrayHalo, BringsOneFaceOfAMatrixField) {
  const auto matrices = labelled(extents, 1);
  std::size_t turn = 0;
  for (const Lattice& lattice : every_grid(extents)) {
    ++turn;
    for (const HaloOptions& face : single_faces()) {
      expect_array_ghosts<kind::Matrices>(matrices, lattice, every_order[++turn % 4], face);
    }
  }
}

TEST(ArrayHalo, BringsSurfacesCornersAndParitiesOfLinks) {
  const auto links = labelled(extents, 4);
  auto surfaces = whole_surfaces();
  surfaces.push_back(along_axes);
  std::size_t grid = 0;
  for (const Lattice& lattice : every_grid(extents)) {
    std::size_t turn = ++grid;
    for (const HaloOptions& options : surfaces) {
      expect_array_ghosts<kind::Links>(links, lattice, every_order[++turn % 4], options);
    }
  }
}

TEST(ArrayHalo, ServesOddLocalExtents) {
  // Time slices of an odd volume do not split evenly into parities.
  const plain::Site size{6, 6, 6, 6};
  if (world_size() == 3) GTEST_SKIP() << "three ranks leave these extents even";
  const auto matrices = labelled(size, 1);
  for (const Lattice& lattice : every_grid(size)) {
    for (const Coords& depth : {lattice.border(1), Coords{0, 0, 0, 4}}) {
      expect_array_ghosts<kind::Matrices>(matrices, lattice, Order::milc,
                                          HaloOptions::around(depth, Corners::diagonal));
    }
  }
}

TEST(ArrayHalo, SendsContiguousTimeFacesWithoutAKernel) {
  const Lattice lattice = split_in_time(extents);
  const auto links = labelled(extents, 4);
  for (const Order order : every_order) {
    SCOPED_TRACE(static_cast<int>(order));
    ApplicationArray<kind::Links, float> array(lattice, order, lattice.border(5));
    array.fill(links);
    EXPECT_EQ(bytes_gathered(array.described()) > 0, order == Order::site_structs);
    EXPECT_EQ(local_distance(array.described(), array, links, lattice.border(5)), 0);
    expect_array_ghosts<kind::Links>(links, lattice, order,
                                     {.above = lattice.border(2), .parity = Parity::odd});
  }
}

}  // namespace
}  // namespace quarkos::test
