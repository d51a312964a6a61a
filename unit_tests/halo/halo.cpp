// Ghosts of fields.

#include <gtest/gtest.h>

#include <chrono>
#include <thread>
#include <vector>

#include <quarkos/field/transfer.hpp>
#include <quarkos/halo/halo.hpp>

#include "field/application_array.hpp"
#include "halo/ghosts.hpp"

namespace quarkos::test {
namespace {

/// A field with NaN in its border, and with `values` inside if there are any.
template <class F>
F with_nan_border(const Lattice& lattice, const FieldOptions& options,
                  const plain::Array<PlainValue<F>>* values = nullptr) {
  F field(typename F::execution_space{}, lattice, options);
  Mirror mirror(field);
  for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
    const bool set = values != nullptr && lattice.geometry().local_box().contains(x);
    mirror.set(x, c, set ? (*values)(global, c) : not_a_number<PlainValue<F>>());
  });
  mirror.write_back();
  return field;
}

/// Gets the ghosts of a field in all three ways.
template <class F>
void expect_ghosts(const plain::Array<PlainValue<F>>& values, const Lattice& lattice,
                   const HaloOptions& options) {
  SCOPED_TRACE(describe(lattice) + ", " + describe(options));
  const int components = F::kind_type::directed ? 1 : values.components;
  const FieldOptions bordered{.border = border_for(options), .components = components};
  const auto exchanged = with_nan_border<F>(lattice, bordered, &values);
  Halo halo(typename F::execution_space{}, exchanged, options);
  halo.exchange(exchanged);
  EXPECT_EQ(wrong_values(exchanged, Mirror(exchanged), values, options), 0) << "exchange";

  const auto bare = field_from<F>(values, lattice, {.components = components});
  const auto unpacked = with_nan_border<F>(lattice, bordered, &values);
  const auto read = with_nan_border<F>(lattice, bordered);
  halo.start(bare);
  halo.finish();
  halo.unpack(unpacked);
  read_ghosts(read, halo, bare, options);
  EXPECT_EQ(wrong_values(unpacked, Mirror(unpacked), values, options), 0) << "unpack";
  EXPECT_EQ(wrong_values(read, Mirror(read), values, options), 0) << "accessor";
}

template <class Space>
class FieldHalo : public testing::Test {
 protected:
  using Links = LinkField<double, Space>;
  using Vectors = VectorField<float, Space>;

  ExecutionSpace<Space> exec;
};
using Spaces = testing::Types<DefaultSpace, OtherSpace>;
TYPED_TEST_SUITE(FieldHalo, Spaces, );

TYPED_TEST(FieldHalo, BringsOneFaceAndNothingElse) {
  const auto values = labelled<plain::Vector>(extents, 2);
  for (const Lattice& lattice : every_grid(extents)) {
    for (const HaloOptions& face : single_faces()) {
      expect_ghosts<typename TestFixture::Vectors>(values, lattice, face);
    }
  }
}

TYPED_TEST(FieldHalo, BringsSurfacesCornersAndParities) {
  const auto links = labelled(extents, 4);
  for (const Lattice& lattice : every_grid(extents)) {
    for (const HaloOptions& options : whole_surfaces()) {
      expect_ghosts<typename TestFixture::Links>(links, lattice, options);
    }
    expect_ghosts<typename TestFixture::Links>(links, lattice, along_axes);
  }
}

TYPED_TEST(FieldHalo, ServesOddLocalExtents) {
  const plain::Site size{6, 6, 6, 6};
  if (world_size() == 3) GTEST_SKIP() << "three ranks leave these extents even";
  const auto values = labelled<plain::Vector>(size, 1);
  for (const Lattice& lattice : every_grid(size)) {
    for (const Parity parity : {Parity::both, Parity::odd}) {
      const Coords depth = lattice.border(4) + Coords{0, 0, 0, 1};
      expect_ghosts<typename TestFixture::Vectors>(
          values, lattice, {depth, lattice.border(1), Corners::all, parity});
    }
  }
}

TYPED_TEST(FieldHalo, FillsTheBorderOfOneParity) {
  const auto values = labelled<plain::Vector>(extents, 1);
  for (const Lattice& lattice : every_grid(extents)) {
    for (const Coords& border : {Coords{1, 2, 0, 1}, Coords{0, 0, 0, 5}}) {
      const auto field = with_nan_border<typename TestFixture::Vectors>(
          lattice, {.border = border, .parity = Parity::odd}, &values);
      fill_border(this->exec, field);
      EXPECT_EQ(
          wrong_values(field, Mirror(field), values, HaloOptions::around(border, Corners::all)), 0)
          << describe(lattice) << ", border " << border;
    }
  }
}

TYPED_TEST(FieldHalo, SendsContiguousTimeFacesWithoutAKernel) {
  const plain::Site size{8, 4, 16, 12};
  const Lattice lattice = split_in_time(size);
  const auto values = labelled<plain::Vector>(size, 2);
  const auto exchanged = [&](const Coords& border, Parity parity) {
    const auto field = with_nan_border<typename TestFixture::Vectors>(
        lattice, {.border = border, .parity = parity, .components = 2, .padding = 70}, &values);
    const double bytes = bytes_gathered(field);
    EXPECT_EQ(wrong_values(field, Mirror(field), values, HaloOptions::around(border, Corners::all)),
              0)
        << "border " << border << ", " << parity;
    return bytes;
  };
  EXPECT_EQ(exchanged({0, 0, 0, 1}, Parity::both), 0);
  EXPECT_EQ(exchanged({0, 0, 0, 5}, Parity::both), 0);
  EXPECT_EQ(exchanged({0, 0, 0, 3}, Parity::odd), 0);
  EXPECT_GT(exchanged({1, 0, 0, 1}, Parity::both), 0);
  expect_ghosts<typename TestFixture::Vectors>(values, lattice,
                                               {.below = {0, 0, 0, 2}, .parity = Parity::odd});
}

TYPED_TEST(FieldHalo, ChangesDepthBetweenCalls) {
  using Links = typename TestFixture::Links;
  const Lattice lattice = split_in_time(extents);
  const Links field(this->exec, lattice, {.border = lattice.border(3)});
  double scale = 1;
  for (const int depth : {1, 3, 1}) {
    const auto links = with_conventions(labelled(extents, 4), {.scale = ++scale});
    Kokkos::deep_copy(field.view(),
                      with_nan_border<Links>(lattice, field.options(), &links).view());
    const auto options = HaloOptions::around(lattice.border(depth));
    Halo(this->exec, field, options).exchange(field);
    EXPECT_EQ(wrong_values(field, Mirror(field), links, options), 0) << "depth " << depth;
  }
}

TYPED_TEST(FieldHalo, KeepsTwoExchangesApartWhileOneRankIsLate) {
  using Vectors = typename TestFixture::Vectors;
  const Lattice lattice = split_in_time(extents);
  const auto values = labelled<plain::Vector>(extents, 1);
  const auto downwards = HaloOptions::beyond(Axis::t, Side::upper);
  const auto upwards = HaloOptions::beyond(Axis::t, Side::lower);
  const auto field = with_nan_border<Vectors>(lattice, {.border = lattice.border(1)}, &values);
  const auto source = field_from<Vectors>(values, lattice);
  Halo first(this->exec, source, downwards);
  Halo second(this->exec, source, upwards);

  first.start(source);
  if (lattice.rank() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  second.start(source);
  Kokkos::deep_copy(this->exec, source.view(), 0);  // the faces have left
  second.finish();
  first.finish();
  first.unpack(field);
  second.unpack(field);
  EXPECT_EQ(wrong_values(field, Mirror(field), values, HaloOptions::around(lattice.border(1))), 0);
}

TEST(Halo, TellsTwoNeighboursApartThatAreOneRank) {
  if (world_size() != 2) GTEST_SKIP() << "needs two ranks";
  const plain::Site size{8, 2, 2, 2};
  const Lattice lattice(coords_of(size), MPI_COMM_WORLD, {.grid = {2, 1, 1, 1}});
  plain::Vectors values(size, 1);
  for (const plain::Site& x : plain::all_sites(size)) values(x).entries[0] = x[0];
  const auto field = with_nan_border<VectorField<float>>(lattice, {.border = {1}}, &values);
  fill_border(DefaultSpace{}, field);
  const Mirror mirror(field);
  EXPECT_EQ(mirror.get({-1, 0, 0, 0}).entries[0].real(), lattice.rank() == 0 ? 7 : 3);
  EXPECT_EQ(mirror.get({4, 0, 0, 0}).entries[0].real(), lattice.rank() == 0 ? 4 : 0);
}

TEST(Halo, PutsTheBoundarySignOfCompressedLinksOnlyAtTheGlobalEdge) {
  using Links = LinkField<Compressed<float, 12>>;
  const plain::Site size{4, 4, 4, world_size() == 3 ? 6 : 8};
  const Lattice lattice = split_in_time(size);
  const plain::Links unit(size, 4, plain::unit_matrix());
  for (const int hops : {1, 3}) {
    plain::Links expected = plain::with_phases(unit, false);
    for (const plain::Site& x : plain::all_sites(size)) {
      if (x[3] >= size[3] - hops) expected(x, 3) = -1.0 * plain::unit_matrix();
    }
    const FieldOptions options{
        .border = lattice.border(3),
        .conventions = {
            .staggered_phases = true, .time_boundary = TimeBoundary::antiperiodic, .hops = hops}};
    const auto field = with_nan_border<Links>(lattice, options, &expected);
    const auto read = with_nan_border<Links>(lattice, options);
    const auto depth = HaloOptions::around(options.border);
    Halo halo(DefaultSpace{}, field, depth);
    halo.start(field);
    halo.finish();
    read_ghosts(read, halo, field, depth);
    halo.exchange(field);
    EXPECT_EQ(wrong_values(field, Mirror(field), expected, depth), 0) << hops << " hops";
    EXPECT_EQ(wrong_values(read, Mirror(read), expected, depth), 0) << hops << " hops";
  }
}

TEST(Halo, CarriesTheScaleOfHalfPrecision) {
  const Lattice lattice = split_in_time(extents);
  plain::Links links(extents, 4, 1.125 * plain::unit_matrix());
  links({1, 2, 0, lattice.local_extents()[3]}, 2)(0, 1) = 3;  // the first slice of rank 1
  const DefaultSpace exec;
  Transfer transfer(exec);
  for (const Order order : {Order::milc, Order::qdp}) {
    ApplicationArray<kind::Links, float> array(lattice, order);
    array.fill(links);
    const LinkField<Half> field(exec, lattice, {.border = {1, 0, 0, 1}});
    transfer.load(field, array.described());
    fill_border(exec, field);
    transfer.wait();
    EXPECT_LE(local_distance(field, Mirror(field), links, field.border()), 3.0 / 32767);
    const auto whole_border = HaloOptions::around(field.border(), Corners::all);
    EXPECT_EQ(wrong_values(field, Mirror(field), array_from(field), whole_border), 0);
  }
}

TEST(Halo, RefusesBadOptionsAndMisuse) {
  using Vectors = VectorField<float>;
  const DefaultSpace exec;
  const Lattice lattice = split_in_time(extents);
  const Vectors field(exec, lattice, {.parity = Parity::even});
  const LinkField<double> links(exec, lattice);
  const auto planning = [&](const auto& like, const HaloOptions& options) {
    return [&, options] { const Halo halo(exec, like, options); };
  };
  const int bad_on_last_rank = lattice.rank() == lattice.ranks() - 1 ? -1 : 1;
  EXPECT_THAT(planning(links, {.below = {bad_on_last_rank}}), refuses("from 0 to 64"));
  EXPECT_THAT(planning(links, HaloOptions::around({64, 64, 64, 64})), refuses("shallower"));
  EXPECT_THAT(planning(links, {.corners = Corners::all, .along_axis_only = true}),
              refuses("cannot have corners"));
  EXPECT_THAT(planning(field, {}), refuses("only the even sites"));
  EXPECT_THAT(planning(field, {.parity = Parity::even, .along_axis_only = true}),
              refuses("needs links or momenta"));

  Halo halo(exec, field, {.below = {0, 0, 0, 1}, .parity = Parity::even});
  EXPECT_THAT([&] { halo.finish(); }, refuses("call start first"));
  EXPECT_THAT([&] { halo.exchange(field); }, refuses("deeper border"));
  EXPECT_THAT([&] { halo.start(Vectors(exec, lattice, {.components = 2})); },
              refuses("2 components"));
  EXPECT_THAT([&] { halo.start(Vectors(exec, split_in_time(extents))); },
              refuses("another Lattice"));
  halo.start(field);
  EXPECT_THAT([&] { halo.accessor(field); }, refuses("call start and finish first"));
  EXPECT_THAT([&] { halo.start(field); }, refuses("finish the last start"));
  halo.finish();
  EXPECT_THAT([&] { halo.unpack(field); }, refuses("deeper border"));
}

TEST(Halo, RefusesRanksWhoseMessagesWouldNotMatch) {
  if (world_size() == 1) GTEST_SKIP() << "needs several ranks";
  const Lattice lattice = split_in_time(extents);
  const DefaultSpace exec;
  const int number = lattice.rank() == 1 ? 2 : 1;
  const VectorField<float> field(exec, lattice);
  const VectorField<float> uneven(exec, lattice, {.components = number});
  EXPECT_THAT([&] { const Halo halo(exec, field, HaloOptions::around(lattice.border(number))); },
              refuses("differ between ranks"));
  EXPECT_THAT([&] { const Halo halo(exec, uneven, HaloOptions::around(lattice.border(1))); },
              refuses("differ between ranks"));
}

}  // namespace
}  // namespace quarkos::test
