// The whole link build.

#include <quarkos/hisq/hisq.hpp>

#include "support/fields.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test::links_tests {
namespace {

constexpr plain::Site extents{4, 2, 6, 8};

template <class T>
class HisqLinks : public testing::Test {};
TYPED_TEST_SUITE(HisqLinks, Targets, );

TYPED_TEST(HisqLinks, EqualThePathsWalkedOneByOne) {
  using Plan = Hisq<typename TypeParam::Real, typename TypeParam::Space>;
  constexpr double tolerance = TypeParam::tolerance(1e-13, 3e-6);
  const plain::Links gauge = plain::random_su3(extents, 4, 1);
  for (const TimeBoundary boundary : {TimeBoundary::antiperiodic, TimeBoundary::periodic}) {
    const bool antiperiodic = boundary == TimeBoundary::antiperiodic;
    const auto first = plain::hisq_links(gauge, -0.1, antiperiodic);
    const auto second = plain::hisq_links(gauge, 0.3, antiperiodic);
    for (const Lattice& lattice : every_decomposition(extents)) {
      SCOPED_TRACE(describe(lattice));
      Plan hisq({}, lattice, {.naik_epsilons = {-0.1, 0.3}, .time_boundary = boundary});
      EXPECT_EQ(hisq.smear(field_from<typename Plan::Links>(gauge, lattice)).svd_links, 0);
      EXPECT_LE(distance(array_from(hisq.v()), first.v), tolerance);
      EXPECT_LE(distance(array_from(hisq.w()), first.w), tolerance);
      EXPECT_LE(distance(array_from(hisq.fat_links()), first.fat), tolerance);
      EXPECT_LE(distance(array_from(hisq.long_links()), first.naik), tolerance);
      EXPECT_LE(distance(array_from(hisq.fat_links(1)), second.fat), tolerance);
      EXPECT_LE(distance(array_from(hisq.long_links(1)), second.naik), tolerance);
    }
  }
}

TYPED_TEST(HisqLinks, FreeFieldHasItsKnownValuesOnEverySite) {
  using Plan = Hisq<typename TypeParam::Real, typename TypeParam::Space>;
  constexpr plain::Site size{6, 6, 6, 10};
  const Lattice lattice(coords_of(size), MPI_COMM_WORLD);
  const auto unit = field_from<typename Plan::Links>({size, 4, plain::unit_matrix()}, lattice);
  Plan hisq({}, lattice, {.naik_epsilons = {0, -0.16875}});
  hisq.smear(unit);
  for (const auto& out : {hisq.v(), hisq.w(), hisq.fat_links(), hisq.long_links()}) {
    Kokkos::deep_copy(out.view(), std::numeric_limits<typename TypeParam::Real>::quiet_NaN());
  }
  hisq.smear(unit);

  const auto expect = [&](const auto& links, double factor, int hops) {
    EXPECT_LE(distance(array_from(links), plain::free_links(size, factor, hops)),
              TypeParam::tolerance(2e-15, 1e-6));
  };
  expect(hisq.fat_links(), 9.0 / 8, 1);
  expect(hisq.long_links(), -1.0 / 24, 3);
  expect(hisq.fat_links(1), 8.83125 / 8, 1);
  expect(hisq.long_links(1), -0.83125 / 24, 3);
}

TYPED_TEST(HisqLinks, ForgottenPhasesAreAnErrorOnAllRanks) {
  using Links = LinkField<typename TypeParam::Real, typename TypeParam::Space>;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Hisq<typename TypeParam::Real, typename TypeParam::Space> hisq({}, lattice);
  // The field claims to have its phases, so none are added.
  const auto unit = field_from<Links>({extents, 4, plain::unit_matrix()}, lattice,
                                      {.conventions = {true, TimeBoundary::antiperiodic}});
  EXPECT_THAT([&] { hisq.smear(unit); }, refuses("its links lack them"));
  EXPECT_THAT([&] { hisq.fat_links(); }, refuses("call smear first"));
}

TEST(HisqLinks, AreGaugeCovariant) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const plain::Links gauge = plain::random_su3(extents, 4, 1);
  const auto omega = plain::random_su3(extents, 1, 2, 3);
  Hisq<double> hisq({}, lattice);
  hisq.smear(field_from<LinkField<double>>(gauge, lattice));
  const auto fat = gauge_transformed(array_from(hisq.fat_links()), omega);
  const auto naik = gauge_transformed(array_from(hisq.long_links()), omega, 3);
  hisq.smear(field_from<LinkField<double>>(gauge_transformed(gauge, omega), lattice));
  EXPECT_LE(distance(array_from(hisq.fat_links()), fat), 1e-13);
  EXPECT_LE(distance(array_from(hisq.long_links()), naik), 1e-13);
}

TEST(HisqLinks, ComeFromCompressedOrPhasedLinksAndCompressInTurn) {
  const DefaultSpace exec;
  const Lattice lattice = every_decomposition(extents).back();
  const plain::Links gauge = plain::random_su3(extents, 4, 1);
  const auto expected = plain::hisq_links(gauge, 0);
  Hisq<double> hisq(exec, lattice);

  hisq.smear(field_from<LinkField<Compressed<double, 8>>>(gauge, lattice));
  EXPECT_LE(distance(array_from(hisq.fat_links()), expected.fat), 1e-13);
  hisq.smear(field_from<LinkField<double>>(with_phases(gauge), lattice,
                                           {.conventions = {true, TimeBoundary::antiperiodic}}));
  EXPECT_LE(distance(array_from(hisq.fat_links()), expected.fat), 1e-13);

  const LinkField<Compressed<double, 9>> naik(exec, lattice, hisq.long_links().options());
  copy(exec, naik, hisq.long_links());
  EXPECT_LE(distance(array_from(naik), expected.naik), 1e-14);
}

TEST(HisqLinks, RefuseWhatTheyCannotHonour) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const double bad_on_last_rank = lattice.rank() == lattice.ranks() - 1 ? HUGE_VAL : 0;
  EXPECT_THAT([&] { Hisq<double>(exec, lattice, {.naik_epsilons = {bad_on_last_rank}}); },
              refuses("Naik epsilon is inf"));

  if (lattice.ranks() > 1) {
    const std::vector<double> one_more_each(1 + lattice.rank());
    EXPECT_THAT([&] { Hisq<double>(exec, lattice, {.naik_epsilons = one_more_each}); },
                refuses("differ between ranks"));
  }

  Hisq<double> hisq(exec, lattice);
  const LinkField<double> anisotropic(exec, lattice, {.conventions = {.anisotropy = 2}});
  EXPECT_THAT([&] { hisq.smear(anisotropic); }, refuses("anisotropy 2"));
  EXPECT_THAT([&] { hisq.long_links(1); }, refuses("index 1 is beyond"));
}

}  // namespace
}  // namespace quarkos::test::links_tests
