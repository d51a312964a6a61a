// Molecular dynamics with HISQ quarks.

#include <cmath>

#include <quarkos/field/copy.hpp>
#include <quarkos/md/hisq_term.hpp>
#include <quarkos/md/hmc.hpp>

#include "md/dynamics.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test {
namespace {

const HisqTermOptions precise{
    .mass = 0.4, .naik_epsilon = -0.1, .force_tolerance = 1e-13, .action_tolerance = 1e-13};

class Quarks : public testing::Test {
 protected:
  Quarks() { quarks->refresh(start.links, 3); }

  TimeScales<double> scales(int steps) const {
    return {{{quarks}, steps, Scheme::leapfrog}, {{gauge_term(lattice)}, 2}};
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(md_extents), MPI_COMM_WORLD};
  PhasePoint start{lattice};
  std::shared_ptr<HisqTerm<double>> quarks =
      std::make_shared<HisqTerm<double>>(exec, lattice, precise);
};

TEST_F(Quarks, ForceAgreesWithFiniteDifferences) {
  const MomentumField<double> force(exec, lattice);
  quarks->add_force(force, start.links, 0.5);
  const LinkField<double> moved(exec, lattice);
  const double difference = plain::derivative(
      [&](double h) {
        copy(exec, moved, start.links);
        update_links(exec, moved, start.momentum, h);
        return quarks->action(moved);
      },
      2e-4);
  EXPECT_NEAR(plain::trace_of_product(array_from(start.momentum), array_from(force)) / difference,
              0.5, 1e-8);
}

TEST_F(Quarks, RefreshDrawsWithTheWeightOfTheAction) {
  // S is then a sum of |z|² over three colours of half the sites, each with mean and variance 1.
  constexpr int draws = 16;
  const double terms = draws * 1.5 * static_cast<double>(lattice.volume());
  double sum = 0;
  for (int seed = 0; seed < draws; ++seed) {
    quarks->refresh(start.links, seed);
    sum += quarks->action(start.links);
  }
  EXPECT_NEAR(sum, terms, 3 * std::sqrt(terms));
}

TEST_F(Quarks, TrajectoryIsReversible) { expect_reversible(lattice, scales(4), 0.4); }

TEST_F(Quarks, EnergyErrorFallsAsTheStepSquared) {
  const auto error = [&](int steps) { return energy_change(lattice, scales(steps), 0.1); };
  EXPECT_NEAR(error(4) / error(8), 4, 0.1);
  const auto alone = [&](int steps) { return energy_change(lattice, {scales(steps)[0]}, 0.1); };
  EXPECT_NEAR(alone(4) / alone(8), 4, 0.1);
}

TEST_F(Quarks, SinglePrecisionFollowsDouble) {
  const auto delta_h = [&]<class Real>(const LinkField<Real>& links) {
    const HisqTermOptions options{.mass = 0.4};
    const auto term = std::make_shared<HisqTerm<Real>>(exec, lattice, options);
    Hmc<Real> hmc(exec, lattice, {{{term}, 1}, {{gauge_term<Real>(lattice)}, 1}}, {.length = 0.2});
    return hmc.run_trajectory(links, 1).delta_h;
  };
  EXPECT_NEAR(delta_h(warm_links<float>(lattice)), delta_h(start.links), 1e-2);
}

TEST_F(Quarks, RefuseBadInput) {
  const HisqTermOptions massless{.mass = 0};
  EXPECT_THAT([&] { HisqTerm<double>(exec, lattice, massless); }, refuses("must be positive"));
  HisqTerm<double> hasty(exec, lattice, {.mass = 0.1, .max_iterations = 2});
  EXPECT_THAT([&] { hasty.action(start.links); }, refuses("call refresh first"));
  EXPECT_THROW(hasty.refresh(start.links, 1), NotConverged);
}

}  // namespace
}  // namespace quarkos::test
