// Loads from and stores into applications' arrays.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>
#include <vector>

#include <quarkos/field/transfer.hpp>

#include "field/application_array.hpp"
#include "field/samples.hpp"

namespace quarkos::test::transfer_tests {
namespace {

constexpr plain::Site extents{6, 4, 2, 12};

/// The step of a format's numbers near 1.
template <class Precision>
constexpr double step() {
  if constexpr (std::is_same_v<Precision, Half>) {
    return 1.0 / 32767;
  } else {
    return std::numeric_limits<Precision>::epsilon();
  }
}

template <class Precision, int Reals, class HostReal, class SpaceType = DefaultSpace>
struct Trip {
  using Format = std::conditional_t<Reals == 18, Precision, Compressed<Precision, Reals>>;
  using Real = HostReal;
  using Space = SpaceType;
  static constexpr bool holds_u3 = Reals != 12 && Reals != 8;

  /// On any entry of a unitary link, in steps of the coarser side: the table in docs/fields.md.
  /// A rebuilt row adds the errors of two rows, and an angle is four times its stored coordinate.
  static constexpr int steps = Reals == 18 ? 1 : Reals == 13 ? 8 : Reals == 12 ? 4 : 16;
  static constexpr double bound =
      std::is_same_v<Format, Real> ? 0 : steps * std::max(step<Precision>(), step<Real>());
};

template <class T>
class RoundTrip : public testing::Test {};
using Trips =
    testing::Types<Trip<double, 18, double>, Trip<double, 13, double>, Trip<double, 12, double>,
                   Trip<double, 9, double>, Trip<double, 8, double>, Trip<float, 18, double>,
                   Trip<float, 13, float>, Trip<float, 12, double>, Trip<float, 9, double>,
                   Trip<float, 8, float>, Trip<Half, 18, double>, Trip<Half, 13, double>,
                   Trip<Half, 12, float>, Trip<Half, 9, float>, Trip<Half, 8, double>,
                   Trip<double, 18, double, OtherSpace>, Trip<float, 18, float, OtherSpace>,
                   Trip<double, 9, float, OtherSpace>, Trip<Half, 13, float, OtherSpace>>;
TYPED_TEST_SUITE(RoundTrip, Trips, );

TYPED_TEST(RoundTrip, StaysWithinItsBoundInEveryOrder) {
  using Space = typename TypeParam::Space;
  using Array = ApplicationArray<kind::Links, typename TypeParam::Real>;
  const LinkConventions conventions{
      .staggered_phases = true, .time_boundary = TimeBoundary::antiperiodic, .anisotropy = 2.38};
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD,
                        {.grid = {world_size() % 2 == 0 ? 2 : 1}});
  const auto links = with_conventions(unitary_links(extents, TypeParam::holds_u3), conventions);
  const ExecutionSpace<Space> exec;
  Transfer<Space> transfer(exec);

  double worst = 0;
  for (const Order order : every_order) {
    SCOPED_TRACE(static_cast<int>(order));
    const LinkField<typename TypeParam::Format, Space> field(
        exec, lattice, {.padding = 40 * static_cast<int>(order), .conventions = conventions});
    Array in(lattice, order);
    const Array out(lattice, order);
    in.fill(links);
    transfer.load(field, in.described());
    transfer.store(out.described(), field);
    transfer.wait();

    plain::Links given = links;
    for_each_value(field, {}, [&](const Coords& x, const plain::Site& global, int mu) {
      given(global, mu) = in.get(x, mu);
    });
    const double error = local_distance(field, out, given);
    EXPECT_LE(error, TypeParam::bound);
    EXPECT_LE(local_distance(field, Mirror(field), given), TypeParam::bound);
    EXPECT_EQ(out.sites_written(), lattice.local_volume());
    worst = std::max(worst, error);
  }
  this->RecordProperty("error", detail::concatenate(worst));
}

template <class T>
class Transfers : public testing::Test {
 protected:
  using Links = LinkField<double, T>;
  using Array = ApplicationArray<kind::Links, double>;

  ExecutionSpace<T> exec;
  Transfer<T> transfer{exec};
  plain::Links links = labelled(extents, 4);
};
using Spaces = testing::Types<DefaultSpace, OtherSpace>;
TYPED_TEST_SUITE(Transfers, Spaces, );

TYPED_TEST(Transfers, ChangeTheOrderOnEveryGrid) {
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const typename TestFixture::Links field(this->exec, lattice);
    for (std::size_t i = 0; i < 2 * every_order.size(); ++i) {
      const bool pinned = i >= every_order.size();
      typename TestFixture::Array in(lattice, every_order[i % 4], {}, pinned);
      const typename TestFixture::Array out(lattice, every_order[(i + 1) % 4], {}, pinned);
      const auto links = with_conventions(this->links, {.scale = 1.0 + static_cast<double>(i)});
      in.fill(links);
      this->transfer.load(field, in.described());
      this->transfer.store(out.described(), field);
      this->transfer.wait();
      EXPECT_EQ(local_distance(field, out, links), 0) << "case " << i;
    }
  }
}

TYPED_TEST(Transfers, TakeTheBorderOnlyIfAsked) {
  const Coords border{1, 0, 2, 1};
  const Coords deeper{2, 1, 2, 1};
  const Lattice lattice = every_decomposition(extents).back();
  for (const Order order : every_order) {
    SCOPED_TRACE(static_cast<int>(order));
    const typename TestFixture::Links field(this->exec, lattice, {.border = border});
    typename TestFixture::Array in(lattice, order, deeper);
    in.fill(this->links, deeper);
    const typename TestFixture::Array interior(lattice, order);
    const typename TestFixture::Array unfilled(lattice, order, deeper);
    const typename TestFixture::Array extended(lattice, order, border);

    this->transfer.load(field, in.described());
    EXPECT_EQ(Mirror(field).get({-1, 0, 0, 0}), plain::Matrix{});
    this->transfer.load(field, in.described(), Region::with_border);
    this->transfer.store(interior.described(), field);
    this->transfer.store(unfilled.described(), field);
    this->transfer.store(extended.described(), field, Region::with_border);
    this->transfer.wait();

    EXPECT_EQ(local_distance(field, Mirror(field), this->links, border), 0);
    EXPECT_EQ(local_distance(field, interior, this->links), 0);
    EXPECT_EQ(local_distance(field, unfilled, this->links), 0);
    EXPECT_EQ(unfilled.sites_written(), lattice.local_volume());
    EXPECT_EQ(local_distance(field, extended, this->links, border), 0);
    EXPECT_THAT([&] { this->transfer.load(field, interior.described(), Region::with_border); },
                refuses("cannot fill the border"));
  }
}

TYPED_TEST(Transfers, LeaveTheOtherParityAlone) {
  const Lattice lattice = every_decomposition(extents).front();
  for (const bool pinned : {false, true}) {
    const typename TestFixture::Array out(lattice, Order::milc, {}, pinned);
    double written = 0;
    for (const Parity parity : {Parity::odd, Parity::even}) {
      const auto field =
          field_from<typename TestFixture::Links>(this->links, lattice, {.parity = parity});
      this->transfer.store(out.described(), field);
      this->transfer.wait();
      written += static_cast<double>(lattice.geometry().sites().count(parity));
      EXPECT_EQ(out.sites_written(), written);
    }
    EXPECT_EQ(local_distance(out.described(), out, this->links), 0);
  }
}

TYPED_TEST(Transfers, CompleteWhenDestroyed) {
  // More than one piece of the pinned buffer on one rank.
  const plain::Site large{16, 14, 12, 12};
  const Lattice lattice(coords_of(large), MPI_COMM_WORLD);
  const auto links = labelled(large, 4);
  const typename TestFixture::Links field(this->exec, lattice);
  typename TestFixture::Array in(lattice, Order::site_structs);
  const typename TestFixture::Array out(lattice, Order::qdp);
  in.fill(links);
  {
    Transfer<TypeParam> transfer(this->exec);
    transfer.load(field, in.described());
    transfer.store(out.described(), field);
  }
  EXPECT_EQ(local_distance(field, out, links), 0);
}

TEST(Transfer, RefusesLinksThatDoNotFitAndKeepsTheField) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const DefaultSpace exec;
  const auto field = field_from<LinkField<Compressed<double, 12>>>(unitary_links(extents), lattice);
  const auto before = array_from(field);
  ApplicationArray<kind::Links, double> array(lattice, Order::qdp);
  array.fill(unitary_links(extents, true));
  Transfer transfer(exec);
  EXPECT_THAT([&] { transfer.load(field, array.described()); }, refuses("do not fit in 12 reals"));
  EXPECT_EQ(plain::distance(array_from(field), before), 0);
}

TEST(Transfer, MovesMomentaInTenReals) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const DefaultSpace exec;
  const MomentumField<double> field(exec, lattice);
  std::vector<float> in(lattice.local_volume() * 4 * 10);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = i % 10 == 9 ? 0 : static_cast<float>(i + 1);
  std::vector<float> out(in.size(), -1);
  const ArrayOptions options{.order = SiteOrder::lexicographic};
  Transfer transfer(exec);
  transfer.load(field, HostMomenta<float>(in.data(), lattice, options));
  transfer.store(HostMomenta<float>(out.data(), lattice, options), field);
  transfer.wait();

  using plain::Number;
  const plain::Matrix second{{Number{0, 17}, Number{11, 12}, Number{13, 14}, Number{-11, 12},
                              Number{0, 18}, Number{15, 16}, Number{-13, 14}, Number{-15, 16},
                              Number{0, 19}}};
  EXPECT_EQ(Mirror(field).get({}, 1), second);
  EXPECT_TRUE(in == out);
}

TEST(Transfer, MovesOneMemberOfASiteStruct) {
  struct Site {
    char flag;
    double in[6];
    double out[6];
  };
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  std::vector<Site> sites(lattice.local_volume(), Site{'a', {}, {}});
  Site& first_odd = sites[sites.size() / 2];
  first_odd.in[3] = 5;
  const DefaultSpace exec;
  const VectorField<double> field(exec, lattice);
  const ArrayOptions options{.site_stride = sizeof(Site)};
  Transfer transfer(exec);
  transfer.load(field, HostVectors<double>(sites[0].in, lattice, options));
  transfer.store(HostVectors<double>(sites[0].out, lattice, options), field);
  transfer.wait();

  const Coords x = lattice.geometry().sites().site(Parity::odd, 0);
  EXPECT_EQ(Mirror(field).get(x).entries[1], plain::Number(0, 5));
  EXPECT_TRUE(std::all_of(sites.begin(), sites.end(), [](const Site& site) {
    return site.flag == 'a' && std::equal(site.in, site.in + 6, site.out);
  }));
}

TEST(HostArray, DescribesViews) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const std::size_t sites = lattice.local_volume();
  using Number = Kokkos::complex<double>;
  const Kokkos::View<Number* [4][3][3], Kokkos::LayoutRight, PinnedSpace> milc("milc", sites);
  const Coords x = lattice.geometry().sites().site(Parity::odd, 1);
  milc(sites / 2 + 1, 2, 0, 1) = Number(3, 4);
  const HostLinks<double> from_one(milc, lattice);
  EXPECT_EQ(from_one.accessor()(x, 2)(0, 1).im, 4);
  EXPECT_TRUE(from_one.pinned());

  using Direction = Kokkos::View<float*, Kokkos::HostSpace>;
  std::array<Direction, 4> qdp;
  for (auto& direction : qdp) direction = Direction("qdp", sites * 18);
  qdp[3]((sites / 2 + 1) * 18 + 6) = 5;
  EXPECT_EQ(HostLinks<float>(qdp, lattice).accessor()(x, 3)(1, 0).re, 5);

  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> left("left", sites, 72);
  EXPECT_THAT([&] { HostLinks<double>(left, lattice).sites(); }, refuses("LayoutRight"));
  EXPECT_THAT([&] { HostLinks<float>(qdp[0], lattice).sites(); }, refuses("the View holds"));
}

TEST(HostArray, RefusesNullPointersAndBadStrides) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  double number = 0;
  const auto describing = [&](const auto& data, std::size_t stride) {
    return [=] { HostLinks<double>(data, lattice, {.site_stride = stride}).sites(); };
  };
  EXPECT_THAT(describing(nullptr, 0), refuses("null"));
  EXPECT_THAT(describing(std::array<double*, 4>{&number, &number}, 0), refuses("direction 2"));
  EXPECT_THAT(describing(&number, 568), refuses("at least 576 bytes"));
  EXPECT_THAT(describing(&number, 580), refuses("multiple of 8"));
}

}  // namespace
}  // namespace quarkos::test::transfer_tests
