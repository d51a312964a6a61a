// The gauge action, its force and the Polyakov loop.

#include <gtest/gtest.h>

#include <cmath>
#include <tuple>

#include <quarkos/gauge/action.hpp>
#include <quarkos/gauge/momentum.hpp>
#include <quarkos/gauge/polyakov.hpp>

#include "field/samples.hpp"
#include "support/plain_gauge.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test::action_tests {
namespace {

// Four ranks give local extents of 1, 2 and 3, below and above the reach of a loop.
constexpr plain::Site extents{4, 6, 2, 8};
constexpr GaugeCouplings improved{6.7, 1, -0.07, 0.03};
constexpr LinkConventions phased{.staggered_phases = true,
                                 .time_boundary = TimeBoundary::antiperiodic};

plain::ByShape weights_of(const GaugeCouplings& c) {
  return {c.plaquette, c.rectangle, c.parallelogram};
}

const plain::Links& sample_links() {
  static const plain::Links links = plain::random_su3(extents, 4, 1, 1.5);
  return links;
}

template <class Real, class Space, class Format>
plain::Links force_of(GaugeAction<Real, Space>& action, const LinkField<Format, Space>& links,
                      const GaugeCouplings& couplings) {
  const MomentumField<Real, Space> momentum(ExecutionSpace<Space>{}, links.lattice());
  action.add_force(momentum, links, couplings);
  return array_from(momentum);
}

template <class T>
class GaugeLoops : public testing::Test {
 protected:
  using Links = LinkField<typename T::Real, typename T::Space>;
  using Momentum = MomentumField<typename T::Real, typename T::Space>;
  using Action = GaugeAction<typename T::Real, typename T::Space>;
  typename T::Exec exec;
};
TYPED_TEST_SUITE(GaugeLoops, Targets);

TYPED_TEST(GaugeLoops, SumsAndActionMatchAPlainWalk) {
  static const plain::ByShape expected = plain::loop_sums(sample_links());
  static const double value = plain::gauge_action(sample_links(), 6.7, weights_of(improved));
  const double tolerance = TypeParam::tolerance(1e-14, 1e-6);
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    typename TestFixture::Action action(this->exec, lattice);
    const auto links = field_from<typename TestFixture::Links>(sample_links(), lattice);
    const LoopSums sums = action.loop_sums(links);
    EXPECT_NEAR(sums.plaquette / expected[0], 1, tolerance);
    EXPECT_NEAR(sums.rectangle / expected[1], 1, tolerance);
    EXPECT_NEAR(sums.parallelogram / expected[2], 1, tolerance);
    EXPECT_NEAR(action.value(links, improved) / value, 1, tolerance);
  }
}

TYPED_TEST(GaugeLoops, ForceAddsAStepOfThePlainForce) {
  static const plain::Links force = plain::gauge_force(sample_links(), 6.7, weights_of(improved));
  const plain::Links start = plain::random_momenta(extents, 2);
  plain::Links expected = start;
  for (std::size_t i = 0; i < start.values.size(); ++i) {
    expected.values[i] = start.values[i] - 0.25 * force.values[i];
  }
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    // The links' border is stale, and must not be read.
    const auto links = field_from<typename TestFixture::Links>(
        {extents, 4, not_a_number<plain::Matrix>()}, lattice, {.border = {2, 3, 2, 2}});
    copy(this->exec, links, field_from<typename TestFixture::Links>(sample_links(), lattice));
    const auto momentum =
        field_from<typename TestFixture::Momentum>(start, lattice, {.border = {0, 1, 0, 1}});
    typename TestFixture::Action action(this->exec, lattice);
    action.add_force(momentum, links, improved, -0.25);
    EXPECT_LT(plain::distance(array_from(momentum), expected), TypeParam::tolerance(2e-14, 3e-6));
  }
}

TYPED_TEST(GaugeLoops, SameBitsOnAnyGrid) {
  const auto results = [&](const Lattice& lattice) {
    typename TestFixture::Action action(this->exec, lattice);
    const auto links = field_from<typename TestFixture::Links>(sample_links(), lattice);
    return std::tuple{action.value(links, improved), force_of(action, links, improved).values,
                      force_of(action, links, {.beta = 6}).values};
  };
  const auto expected = results(Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_TRUE(results(lattice) == expected) << describe(lattice);
  }
}

class GaugeForce : public testing::Test {
 protected:
  DefaultSpace exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  GaugeAction<double> action{exec, lattice};
  LinkField<double> links = field_from<LinkField<double>>(sample_links(), lattice);
};

TEST_F(GaugeForce, EachShapeAgreesWithFiniteDifferences) {
  const std::array<GaugeCouplings, 3> shapes{{{5.5, 0, 1, 0}, {5.5, 1, 0, 0}, {5.5, 0, 0, 1}}};
  for (const plain::Site& size : {extents, {6, 4, 10, 8}, {2, 12, 6, 4}, {6, 6, 6, 6}}) {
    const plain::Links start = plain::random_su3(size, 4, 3, 1.5);
    const plain::Links direction = plain::random_momenta(size, 4);
    const Lattice sites = every_decomposition(size).back();
    const auto origin = field_from<LinkField<double>>(start, sites);
    const auto tangent = field_from<MomentumField<double>>(direction, sites);
    const LinkField<double> moved(exec, sites);
    GaugeAction<double> plan(exec, sites);
    // One plan serves all, so that what a shape leaves in the scratch would show in the next.
    for (const GaugeCouplings& shape : shapes) {
      const double difference = plain::derivative(
          [&](double h) {
            copy(exec, moved, origin);
            update_links(exec, moved, tangent, h);
            return plan.value(moved, shape);
          },
          1e-3);
      EXPECT_NEAR(plain::trace_of_product(direction, force_of(plan, origin, shape)) / difference, 1,
                  1e-8)
          << describe(sites) << ", rectangle " << shape.rectangle << ", parallelogram "
          << shape.parallelogram;
    }
  }
}

TEST_F(GaugeForce, UnitLinksHave6And12And16LoopsASiteAndNoForce) {
  const auto unit = field_from<LinkField<double>>({extents, 4, plain::unit_matrix()}, lattice);
  const LoopSums sums = action.loop_sums(unit);
  const double traces = 3 * static_cast<double>(lattice.volume());
  EXPECT_EQ(sums.plaquette, 6 * traces);
  EXPECT_EQ(sums.rectangle, 12 * traces);
  EXPECT_EQ(sums.parallelogram, 16 * traces);
  EXPECT_EQ(plain::distance(force_of(action, unit, improved), plain::Links(extents, 4)), 0);
}

TEST_F(GaugeForce, DeclaredPhasesChangeNothing) {
  const auto with_phases = field_from<LinkField<double>>(plain::with_phases(sample_links()),
                                                         lattice, {.conventions = phased});
  EXPECT_EQ(action.value(with_phases, improved), action.value(links, improved));
  EXPECT_EQ(action.loop_sums(with_phases).plaquette, action.loop_sums(links).plaquette);
  EXPECT_EQ(
      plain::distance(force_of(action, with_phases, improved), force_of(action, links, improved)),
      0);
}

TEST_F(GaugeForce, TakesCompressedLinks) {
  const LinkField<Compressed<double, 12>> compressed(exec, lattice, {.conventions = phased});
  apply_conventions(exec, compressed, links);
  EXPECT_LT(
      plain::distance(force_of(action, compressed, improved), force_of(action, links, improved)),
      1e-13);
}

TEST_F(GaugeForce, AZeroWeightSkipsItsWork) {
  const MomentumField<double> momentum(exec, lattice);
  const auto flops = [&](const GaugeCouplings& couplings) {
    const double before = lattice.context()->work().flops;
    action.add_force(momentum, links, couplings);
    return lattice.context()->work().flops - before;
  };
  EXPECT_LT(flops({.beta = 6}), flops(improved) / 3);
  EXPECT_LT(flops({.beta = 6, .rectangle = -0.05}), 0.75 * flops(improved));
  EXPECT_EQ(flops({.beta = 0}), 0);
}

TEST_F(GaugeForce, RefusesBadInput) {
  const MomentumField<double> momentum(exec, lattice);
  const LinkField<double> scaled(exec, lattice, {.conventions = {.scale = 2}});
  const LinkField<double> even(exec, lattice, {.parity = Parity::even});
  const MomentumField<double> foreign(exec, Lattice(coords_of(extents), MPI_COMM_WORLD));
  const GaugeCouplings infinite{.beta = 6, .rectangle = INFINITY};
  EXPECT_THAT([&] { action.value(links, infinite); }, refuses("must be finite"));
  EXPECT_THAT([&] { action.add_force(momentum, links, improved, NAN); }, refuses("the step"));
  EXPECT_THAT([&] { action.loop_sums(scaled); }, refuses("apply_conventions"));
  EXPECT_THAT([&] { action.add_force(momentum, even, improved); }, refuses("only the even"));
  EXPECT_THAT([&] { action.add_force(foreign, links, improved); }, refuses("another Lattice"));
  EXPECT_THAT([&] { polyakov_loop(exec, even); }, refuses("only the even"));
}

TEST(PolyakovLoop, MatchesPlainLinesWithTheSameBitsOnAnyGrid) {
  const DefaultSpace exec;
  const LinkConventions conventions{true, TimeBoundary::antiperiodic, /*anisotropy=*/2};
  const Lattice whole(coords_of(extents), MPI_COMM_SELF);
  for (const Lattice& lattice : every_decomposition(extents)) {
    const auto links = field_from<LinkField<double>>(sample_links(), lattice);
    const auto narrow = field_from<LinkField<float>>(with_conventions(sample_links(), conventions),
                                                     lattice, {.conventions = conventions});
    for (int mu = 0; mu < 4; ++mu) {
      SCOPED_TRACE(detail::concatenate(describe(lattice), ", axis ", mu));
      const auto axis = static_cast<Axis>(mu);
      const auto loop = polyakov_loop(exec, links, axis);
      EXPECT_LT(std::abs(loop - plain::polyakov_loop(sample_links(), mu)), 1e-15);
      EXPECT_EQ(loop,
                polyakov_loop(exec, field_from<LinkField<double>>(sample_links(), whole), axis));
      EXPECT_LT(std::abs(polyakov_loop(exec, narrow, axis) - loop), 1e-7);
    }
  }
}

}  // namespace
}  // namespace quarkos::test::action_tests
