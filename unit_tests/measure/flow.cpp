// The gradient flow and the field strength.

#include <cmath>
#include <numbers>

#include <quarkos/measure/flow.hpp>

#include "measure/fixture.hpp"
#include "support/plain_gauge.hpp"

namespace quarkos::test {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::ElementsAre;
using Flow = Measuring;

/// Each of the four leaves is walked link by link.
plain::Matrix plain_clover(const plain::Links& u, const plain::Site& x, int mu, int nu) {
  const std::array<std::pair<int, int>, 4> turn{{{mu, 1}, {nu, 1}, {mu, -1}, {nu, -1}}};
  plain::Matrix sum;
  for (int leaf = 0; leaf < 4; ++leaf) {
    plain::Matrix loop = plain::unit_matrix();
    plain::Site y = x;
    for (int k = 0; k < 4; ++k) {
      const auto [axis, sense] = turn[(leaf + k) % 4];
      const plain::Site next = plain::shifted(y, axis, sense);
      loop = loop * (sense > 0 ? u(y, axis) : plain::dagger(u(next, axis)));
      y = next;
    }
    sum = sum + 0.25 * loop;
  }
  return plain::traceless_antihermitian(sum);
}

TEST_F(Flow, FieldStrengthAgreesWithWalkedLeavesOnARoughField) {
  const auto volume = static_cast<double>(lattice.volume());
  double energy = 0;
  double charge = 0;
  for (const plain::Site& x : plain::all_sites(extents)) {
    const auto g = [&](int mu, int nu) { return plain_clover(rough, x, mu, nu); };
    for (int mu = 0; mu < 4; ++mu) {
      for (int nu = 0; nu < mu; ++nu) energy -= plain::trace(g(mu, nu) * g(mu, nu)).real() / volume;
    }
    charge -= plain::trace(g(0, 1) * g(2, 3) - g(0, 2) * g(1, 3) + g(0, 3) * g(1, 2)).real();
  }
  for (const Lattice& each : every_split(extents)) {
    const FieldStrength found = field_strength(exec, field_from<LinkField<double>>(rough, each));
    EXPECT_NEAR(found.energy_clover, energy, 1e-12);
    EXPECT_NEAR(found.charge, charge / (4 * pi * pi), 1e-12);
    EXPECT_NEAR(found.energy_plaquette, 36 - 2 * plain::loop_sums(rough)[0] / volume, 1e-12);
  }
}

TEST_F(Flow, DampsATransverseWaveAtItsRate) {
  plain::Links wave(extents, 4, plain::unit_matrix());
  for (const plain::Site& x : plain::all_sites(extents)) {
    const plain::Number phase = std::polar(1.0, 1e-4 * std::cos(2 * pi * x[3] / 8));
    wave(x, 0) = plain::diagonal(phase, std::conj(phase), 1);
  }
  const double p2 = 2 - std::numbers::sqrt2;
  for (const auto& [action, rate] :
       {std::pair{FlowAction::wilson, p2}, {FlowAction::symanzik, p2 + p2 * p2 / 12}}) {
    const FlowHistory history = flow(exec, field_of(wave), {action, 0.02, 0.24});
    ASSERT_EQ(history.t.size(), 13U);
    EXPECT_EQ(history.t.front(), 0);
    EXPECT_NEAR(history.t.back(), 0.24, 1e-15);
    EXPECT_NEAR(std::sqrt(history.energy_clover.back() / history.energy_clover.front()),
                std::exp(-rate * 0.24), 1e-7);
  }
}

TEST_F(Flow, GivesTheReferenceValues) {
  QUARKOS_SKIP_WITHOUT_DATA();
  const auto at_end = [&](FlowAction action) {
    const FlowHistory history = flow(exec, sample(), {action, 0.05, 0.1});
    return std::array{history.energy_clover[2], history.energy_plaquette[2], history.charge[2]};
  };
  const auto near = [](double value) { return DoubleNear(value, 1e-11); };
  EXPECT_THAT(at_end(FlowAction::wilson),
              ElementsAre(near(1.553956215450), near(6.991804930013), near(0.038682896057)));
  EXPECT_THAT(at_end(FlowAction::symanzik),
              ElementsAre(near(1.377356153720), near(4.971258717422), near(0.030020404364)));
}

TEST_F(Flow, AdaptiveStepsFollowFineOnesAndEndAtTheTime) {
  const auto fine = field_of(rough);
  flow(exec, fine, {.step = 0.005, .time = 0.5});
  const auto miss = [&](double tolerance) {
    const auto links = field_of(rough);
    const FlowHistory history =
        flow(exec, links, {.step = 0.4, .time = 0.5, .tolerance = tolerance});
    EXPECT_EQ(history.t.back(), 0.5);
    return std::pair{plain::distance(array_from(links), array_from(fine)), history.t.size()};
  };
  const auto [loose, few] = miss(1e-3);
  const auto [tight, many] = miss(1e-3 / 27);
  EXPECT_LT(loose, 1e-3);
  EXPECT_LT(tight, 1e-3 / 27);
  EXPECT_NEAR(static_cast<double>(many) / few, 3, 0.7);
}

TEST_F(Flow, StoutSmearingIsOneStage) {
  const auto links = field_of(rough);
  stout_smear(exec, links, 0.1, 2);
  plain::Links expected = rough;
  for (int step = 0; step < 2; ++step)
    expected = plain::moved_links(expected, plain::gauge_force(expected, 3, {1, 0, 0}), 0.1);
  EXPECT_LT(plain::distance(array_from(links), expected), 1e-13);
}

TEST_F(Flow, HasTheSameBitsOnAnyGrid) {
  expect_same_bits([&](const LinkField<double>& links) {
    return flow(exec, links, {FlowAction::symanzik, 0.05, 0.05, 1e-3}).charge;
  });
}

TEST_F(Flow, RefusesBadInput) {
  const auto links = field_of(rough);
  EXPECT_THAT([&] { flow(exec, links, {FlowAction::symanzik, 0.1, 5}); }, refuses("unstable"));
  EXPECT_THAT([&] { flow(exec, links, {.step = 1e-9, .time = 1}); }, refuses("a million steps"));
  EXPECT_THAT([&] { flow(exec, links, {.time = 1, .tolerance = 1e-30}); }, refuses("step fell"));
  EXPECT_THAT([&] { flow(exec, field_of(plain::with_phases(rough)), {}); }, refuses("from SU(3)"));
}

}  // namespace
}  // namespace quarkos::test
