// Ghosts of fields and of host arrays.

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include <quarkos/field/transfer.hpp>
#include <quarkos/halo/halo.hpp>

#include "field/application_array.hpp"
#include "field/samples.hpp"

namespace quarkos::test {

/// Whether a value is local, or a ghost that the options ask for.
KOKKOS_INLINE_FUNCTION bool is_wanted(const HaloOptions& options, const Geometry& geometry,
                                      const Coords& x, int component) {
  int faces = 0;
  for (int axis = 0; axis < 4; ++axis) {
    const int extent = geometry.local_extents[axis];
    if (0 <= x[axis] && x[axis] < extent) continue;
    if (x[axis] < -options.below[axis] || x[axis] >= extent + options.above[axis]) return false;
    if (options.along_axis_only && component != axis) return false;
    ++faces;
  }
  if (faces == 0) return true;
  if (!covers(options.parity, geometry.parity(x))) return false;
  return options.corners == Corners::all || faces <= (options.corners == Corners::diagonal ? 2 : 1);
}

/// A user's kernel that reads all that a halo offers.
template <class Out, class Ghosted>
struct ReadGhosts {
  Out out;
  Ghosted ghosted;
  HaloOptions options;
  Geometry geometry;
  Box box;
  int components;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords x = box.site(site);
    for (int c = 0; c < components; ++c) {
      if (is_wanted(options, geometry, x, c)) out.store(x, c, ghosted(x, c));
    }
  }
};

namespace {

constexpr plain::Site extents{6, 4, 2, 12};
constexpr Coords deepest{3, 1, 3, 1};

template <class F>
void read_ghosts(const F& out, const Halo<F>& halo, const F& in, const HaloOptions& options) {
  const Geometry& geometry = in.lattice().geometry();
  const Box box = geometry.local_box().grown(out.border());
  Kokkos::parallel_for(
      "test::read_ghosts", Kokkos::RangePolicy<typename F::execution_space>(0, box.volume()),
      ReadGhosts<typename F::accessor_type, typename Halo<F>::accessor_type>{
          out.accessor(), halo.accessor(in), options, geometry, box, in.components()});
  Kokkos::fence();
}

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

/// Counts the wanted values that are not those of their global site, and the others that are not
/// NaN any more.
template <class Values, class Value>
int wrong_values(const detail::FieldBase& field, const Values& values,
                 const plain::Array<Value>& expected, const HaloOptions& options) {
  int wrong = 0;
  for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
    const bool wanted = is_wanted(options, field.lattice().geometry(), x, c);
    const Value value = values.get(x, c);
    if (wanted ? value != expected(global, c) : !is_not_a_number(value)) ++wrong;
  });
  return wrong;
}

std::string describe(const HaloOptions& options) {
  return detail::concatenate("below ", options.below, ", above ", options.above, ", corners ",
                             static_cast<int>(options.corners), ", ", options.parity,
                             options.along_axis_only ? ", along the axis" : "");
}

/// The border that just holds the ghosts.
Coords border_for(const HaloOptions& options) {
  Coords border{};
  for (int axis = 0; axis < 4; ++axis) {
    border[axis] = std::max(options.below[axis], options.above[axis]);
  }
  return border;
}

std::vector<HaloOptions> single_faces() {
  std::vector<HaloOptions> faces;
  for (const Axis axis : {Axis::x, Axis::y, Axis::z, Axis::t}) {
    for (const Side side : {Side::lower, Side::upper}) {
      for (const int depth : {1, 3}) faces.push_back(HaloOptions::beyond(axis, side, depth));
    }
  }
  return faces;
}

/// Depths of 3 pass the local extent along z, and along x on several ranks.
std::vector<HaloOptions> whole_surfaces() {
  return {HaloOptions::around(deepest),
          HaloOptions::around({1, 1, 1, 1}, Corners::diagonal),
          {.below = {1, 0, 3, 1}, .above = {2, 1, 1, 0}, .corners = Corners::all},
          {.below = {1, 1, 1, 1},
           .above = {1, 0, 1, 2},
           .corners = Corners::all,
           .parity = Parity::odd},
          {.below = {0, 0, 0, 3}, .above = {0, 0, 0, 1}, .parity = Parity::even}};
}

constexpr HaloOptions along_axes{.below = deepest, .above = {1, 1, 0, 2}, .along_axis_only = true};

/// Gets the ghosts of a field in all three ways.
template <class F>
void expect_ghosts(const plain::Array<PlainValue<F>>& values, const Lattice& lattice,
                   const HaloOptions& options) {
  SCOPED_TRACE(test::describe(lattice) + ", " + describe(options));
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

/// The bytes that kernels declare during an exchange of the whole border.
template <class F>
double bytes_gathered(const F& field) {
  Halo halo(typename F::execution_space{}, field);
  const double before = field.lattice().context()->work().bytes;
  halo.exchange(field);
  return field.lattice().context()->work().bytes - before;
}

Lattice split_in_time(const plain::Site& size) {
  return {coords_of(size), MPI_COMM_WORLD, {.grid = {1, 1, 1, 0}, .forced_halos = {Axis::t}}};
}

/// Halos take their depths from their options, so forced halos make no difference to them.
std::vector<Lattice> every_grid(const plain::Site& size) {
  auto lattices = every_decomposition(size);
  if (world_size() == 1) lattices.erase(lattices.begin() + 1, lattices.end());
  return lattices;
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
          << test::describe(lattice) << ", border " << border;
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

/// Gets the ghosts of a host array by exchange and through the accessor.
template <class Kind>
void expect_array_ghosts(const plain::Links& values, const Lattice& lattice, Order order,
                         const HaloOptions& options) {
  SCOPED_TRACE(detail::concatenate(test::describe(lattice), ", ", describe(options), ", order ",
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
