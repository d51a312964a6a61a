#include <cmath>

#include <quarkos/measure/analysis.hpp>

#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Analysis, FindsTheScalesOfAKnownCurveOnUnevenSteps) {
  // F = t² E = 0.2 t^1.5
  std::vector<double> t{0};
  std::vector<double> energy{9};
  while (t.back() < 1.2) {
    t.push_back(1.03 * t.back() + 0.01);
    energy.push_back(0.2 / std::sqrt(t.back()));
  }
  EXPECT_NEAR(flow_scales(t, energy).w0, 1, 1e-5);
  EXPECT_TRUE(std::isnan(flow_scales(t, energy).t0));
  for (double& each : energy) each *= 2;
  EXPECT_NEAR(flow_scales(t, energy).t0, std::pow(0.75, 2.0 / 3), 1e-7);
  EXPECT_EQ(interpolate(t, energy, t), energy);
  EXPECT_THAT(interpolate({0, 1, 3, 4, 6}, {0, 1, 27, 64, 216}, {2, 5}),
              ElementsAre(DoubleNear(8, 1e-13), DoubleNear(125, 1e-12)));
}

TEST(Analysis, EffectiveMassOfACoshIsItsMass) {
  std::vector<double> correlator(12);
  for (int t = 0; t < 12; ++t) correlator[t] = 3 * std::cosh(0.4 * (6 - t));
  EXPECT_THAT(effective_masses(correlator),
              testing::Pointwise(DoubleNear(1e-13), std::vector(6, 0.4)));
  EXPECT_TRUE(std::isnan(effective_masses({1, 2, 3, 2})[0]));
}

TEST(Analysis, JackknifeGivesTheErrorOfBinsAndCarriesItThroughAFunction) {
  const std::vector<std::vector<double>> samples{{1001}, {1003}, {1005}, {1007}, {1009}, {1011}};
  EXPECT_NEAR(jackknife(samples, 6).errors[0], std::sqrt(14.0 / 6), 1e-10);
  const double of_bins = 4 / std::sqrt(3.0);
  EXPECT_NEAR(jackknife(samples, 3).errors[0], of_bins, 1e-10);
  const Jackknife logs =
      jackknife(samples, 3, [](const auto& mean) { return std::vector{std::log(mean[0])}; });
  EXPECT_DOUBLE_EQ(logs.values[0], std::log(1006));
  EXPECT_NEAR(logs.errors[0], of_bins / 1006, 1e-8);
  EXPECT_TRUE(std::isnan(jackknife(samples, 1).errors[0]));
  EXPECT_THAT([&] { jackknife(samples, 7); }, refuses("7 bins for 6"));
}

}  // namespace
}  // namespace quarkos::test
