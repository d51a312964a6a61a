// The integrators, with gauge forces.

#include <cmath>

#include "md/dynamics.hpp"

namespace quarkos::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class Integrator : public testing::Test {
 protected:
  /// The six-link loops on a coarse scale, and the plaquettes on a finer one.
  TimeScales<double> two_scales(Scheme scheme, int steps) const {
    TimeScales<double> scales{{{gauge_term(lattice, {6.7, 0, -0.05, -0.005})}, steps, scheme},
                              {{gauge_term(lattice, {.beta = 6.7})}}};
    if (scheme != Scheme::three_g_one_f) scales[1] = {scales[1].terms, 2, scheme};
    return scales;
  }

  Lattice lattice{coords_of(md_extents), MPI_COMM_WORLD};
};

TEST_F(Integrator, IsReversible) {
  expect_reversible(lattice, two_scales(Scheme::leapfrog, 8), 1);
  expect_reversible(lattice, two_scales(Scheme::omelyan, 4), 1);
  expect_reversible(lattice, two_scales(Scheme::force_gradient, 3), 1);
  expect_reversible(lattice, two_scales(Scheme::three_g_one_f, 6), 1);
}

TEST_F(Integrator, EnergyErrorFallsWithTheOrderOfTheScheme) {
  const auto error = [&](Scheme scheme, int steps) {
    return energy_change(lattice, two_scales(scheme, steps), 0.5);
  };
  const double leapfrog = error(Scheme::leapfrog, 16);
  const double omelyan = error(Scheme::omelyan, 8);
  EXPECT_NEAR(error(Scheme::leapfrog, 8) / leapfrog, 4, 0.1);
  EXPECT_NEAR(omelyan / error(Scheme::omelyan, 16), 4, 0.1);
  EXPECT_LT(std::abs(omelyan), std::abs(leapfrog)) << "for as many coarse forces";
  EXPECT_NEAR(error(Scheme::three_g_one_f, 16) / error(Scheme::three_g_one_f, 32), 4, 0.1);
  EXPECT_NEAR(error(Scheme::force_gradient, 8) / error(Scheme::force_gradient, 16), 16, 0.4);
}

TEST_F(Integrator, KicksAtMilcsTimes) {
  // Without forces, the links tell the time.
  struct Clock : Recorder {
    void add_force(const Momentum& momentum, const Links& links, double step) override {
      Recorder::add_force(momentum, links, step);
      seen.push_back(array_from(links));
    }
    std::vector<plain::Links> seen;
  };
  const auto quarks = std::make_shared<Clock>();
  const auto gauge = std::make_shared<Clock>();
  const PhasePoint point(lattice);
  const plain::Links start = array_from(point.links);
  constexpr double h = 0.3;
  integrate(point.exec, point.links, point.momentum,
            {{{quarks}, 2, Scheme::three_g_one_f}, {{gauge}}}, 2 * h);
  const auto expect = [&](const Clock& clock, double size, const std::vector<int>& fifteenths) {
    ASSERT_THAT(clock.kicks, Pointwise(DoubleNear(1e-15), std::vector(fifteenths.size(), size)));
    for (std::size_t i = 0; i < fifteenths.size(); ++i) {
      const auto then =
          plain::moved_links(start, array_from(point.momentum), fifteenths[i] * h / 15);
      EXPECT_LT(plain::distance(clock.seen[i], then), 1e-12);
    }
  };
  expect(*quarks, h, {6, 24});
  expect(*gauge, h / 3, {2, 8, 12, 18, 22, 28});
}

TEST_F(Integrator, MergesKicksAndNestsScales) {
  const auto coarse = std::make_shared<Recorder>();
  const auto fine = std::make_shared<Recorder>();
  const PhasePoint point(lattice);
  const plain::Links start = array_from(point.links);
  integrate(point.exec, point.links, point.momentum,
            {{{coarse}, 2, Scheme::omelyan}, {{fine}, 2, Scheme::leapfrog}}, -2);

  const double root = std::cbrt(2 * std::sqrt(326.0) + 36);
  const double lambda = 0.5 - root / 12 + 1 / (6 * root);
  const std::vector coarse_kicks{-lambda, 2 * lambda - 1, -2 * lambda, 2 * lambda - 1, -lambda};
  EXPECT_THAT(coarse->kicks, Pointwise(DoubleNear(1e-15), coarse_kicks));
  std::vector fine_kicks(9, -0.25);
  fine_kicks.front() = fine_kicks.back() = -0.125;
  EXPECT_EQ(fine->kicks, fine_kicks);
  // Without forces the links drift along exp(τ H) U.
  const plain::Links h = array_from(point.momentum);
  EXPECT_LT(plain::distance(array_from(point.links),
                            plain::moved_links(plain::moved_links(start, h, -1), h, -1)),
            1e-12);
}

TEST_F(Integrator, RefusesBadScales) {
  const PhasePoint point(lattice);
  const auto run = [&](const TimeScales<double>& scales, double length) {
    integrate(point.exec, point.links, point.momentum, scales, length);
  };
  const TimeScales<double> null_term{{.terms = {nullptr}}};
  EXPECT_THAT([&] { run({}, 1); }, refuses("no time scale"));
  EXPECT_THAT([&] { run(two_scales(Scheme::omelyan, 0), 1); }, refuses("0 steps"));
  EXPECT_THAT([&] { run(two_scales(Scheme::omelyan, 1), NAN); }, refuses("must be finite"));
  EXPECT_THAT([&] { run(null_term, 1); }, refuses("null pointer"));
  auto interleaved = two_scales(Scheme::three_g_one_f, 3);
  EXPECT_THAT([&] { run(interleaved, 1); }, refuses("a multiple of 2"));
  interleaved[0].steps = interleaved[1].steps = 2;
  EXPECT_THAT([&] { run(interleaved, 1); }, refuses("next time scale"));
  EXPECT_THAT([&] { run({interleaved[0]}, 1); }, refuses("next time scale"));
}

}  // namespace
}  // namespace quarkos::test
