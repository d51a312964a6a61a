#include <algorithm>
#include <numeric>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/measure/gauge_fixing.hpp>

#include "measure/fixture.hpp"
#include "support/plain_gauge.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test {
namespace {

using GaugeFixing = Measuring;

/// θ of each time slice.
std::vector<double> plain_violations(const plain::Links& u, int axes) {
  std::vector<double> slices(u.extents[3]);
  for (const plain::Site& x : plain::all_sites(u.extents)) {
    plain::Matrix delta;
    for (int mu = 0; mu < axes; ++mu)
      delta = delta + plain::traceless_antihermitian(u(x, mu) - u(plain::shifted(x, mu, -1), mu));
    slices[x[3]] += plain::trace(plain::dagger(delta) * delta).real() /
                    (3 * u.extents[0] * u.extents[1] * u.extents[2]);
  }
  return slices;
}

TEST_F(GaugeFixing, MeetsATightToleranceAndKeepsTheLoops) {
  for (const Gauge gauge : all_gauges) {
    const auto links = field_of(rough);
    const GaugeFixReport report = fix_gauge(exec, links, {gauge, 1e-20});
    const plain::Links fixed = array_from(links);
    const auto slices = plain_violations(fixed, gauge == Gauge::coulomb ? 3 : 4);
    const double theta = gauge == Gauge::coulomb
                             ? std::ranges::max(slices)
                             : std::accumulate(slices.begin(), slices.end(), 0.0) / extents[3];
    EXPECT_LE(theta, 1e-20);
    EXPECT_NEAR(report.violation, theta, 1e-3 * theta);
    EXPECT_THAT(plain::loop_sums(fixed),
                testing::Pointwise(testing::DoubleNear(1e-10), plain::loop_sums(rough)));
    EXPECT_LT(distance_from_su3(exec, links), 1e-14);
    EXPECT_EQ(fix_gauge(exec, links, {gauge, 1e-20}).sweeps, 0);
  }
}

TEST_F(GaugeFixing, FindsTheMaximumOfOneDisturbedSlice) {
  auto omega = plain::random_su3(extents, 1, 2, 1);
  for (const plain::Site& x : plain::all_sites(extents)) {
    if (x[3] != 5) omega(x) = plain::unit_matrix();
  }
  const plain::Links unit(extents, 4, plain::unit_matrix());
  const plain::Links start = plain::gauge_transformed(unit, omega);
  const auto links = field_of(start);
  EXPECT_NEAR(gauge_violation(exec, links, Gauge::coulomb), plain_violations(start, 3)[5], 1e-12);
  EXPECT_THAT([&] { fix_gauge(exec, links, {.max_sweeps = 2}); }, refuses("after 2 sweeps"));
  EXPECT_TRUE(array_from(links).values == start.values);

  fix_gauge(exec, links, {.tolerance = 1e-14});
  const plain::Links fixed = array_from(links);
  EXPECT_THAT(plain_violations(fixed, 3), testing::Each(testing::Le(1e-14)));
  EXPECT_LT(plain::distance(fixed({1, 1, 1, 5}, 2), plain::unit_matrix()), 1e-6);
}

TEST_F(GaugeFixing, ByMilcsRuleEndsWhenTheGainIsSmall) {
  const auto after = [&](const GaugeFixOptions& options) {
    const auto links = field_of(rough);
    const int sweeps = fix_gauge(exec, links, options).sweeps;
    return std::pair(sweeps, measure_gauge(exec, links).link_trace);
  };
  const auto [sweeps, last] = after({.gauge = Gauge::landau, .least_gain = 1e-5});
  const auto [fewer, before] =
      after({.gauge = Gauge::landau, .max_sweeps = sweeps - 1, .least_gain = 1e-5});
  EXPECT_EQ(fewer, sweeps - 1);
  EXPECT_THAT(last - before, testing::AllOf(testing::Gt(3e-6), testing::Lt(1.2e-5)));
}

TEST_F(GaugeFixing, HasTheSameBitsOnAnyGrid) {
  expect_same_bits([&](const LinkField<double>& links) {
    fix_gauge(exec, links, {Gauge::landau, 1e-3});
    fix_gauge(exec, links, {Gauge::coulomb, 1e-6});
    return array_from(links).values;
  });
}

}  // namespace
}  // namespace quarkos::test
