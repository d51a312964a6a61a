// Rooted and split determinants.

#include <cmath>
#include <map>
#include <numbers>

#include <quarkos/field/copy.hpp>
#include <quarkos/md/hisq_term.hpp>

#include "md/dynamics.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test {
namespace {

const std::vector<Quark> two_one_one{{0.25, 2}, {0.35, 1}, {0.7, 1, -0.25}};
const Split split{.masses = {0.3, 0.5}, .roots = 2};

/// f^exponent on a vector, by Chebyshev's series in the plain operator.
plain::Vectors applied(const Determinant& f, double exponent, const plain::Links& links,
                       const plain::Vectors& vector) {
  constexpr int degree = 150;
  constexpr double middle = 12;
  const auto coefficient = [&](int n) {
    double sum = 0;
    for (int k = 0; k < degree; ++k) {
      const double angle = std::numbers::pi * (k + 0.5) / degree;
      double term = std::cos(n * angle) * (n == 0 ? 1 : 2) / degree;
      for (const auto& [mass, power] : f.powers)
        term *= std::pow(middle * (1 + std::cos(angle)) + 4 * mass * mass, exponent * power);
      sum += term;
    }
    return sum;
  };
  const plain::HisqLinks hisq = plain::hisq_links(links, f.naik_epsilon);
  const plain::Vectors zero(vector.extents, 1);
  plain::Vectors sum = zero;
  plain::Vectors before = zero;
  plain::Vectors now = vector;
  for (int n = 0; n < degree; ++n) {
    sum = plain::added(sum, coefficient(n), now);
    const auto square = plain::dslash(hisq.fat, hisq.naik, plain::dslash(hisq.fat, hisq.naik, now));
    const double factor = n == 0 ? 1 : 2;
    before = plain::added(plain::added(zero, -1, before), -factor / middle, square);
    before = plain::added(before, -factor, now);
    std::swap(before, now);
  }
  return sum;
}

class Sea : public testing::Test {
 protected:
  static HisqTermOptions precise() {
    return {.force_tolerance = 1e-12,
            .action_tolerance = 1e-13,
            .determinants = split_determinant(two_one_one, split),
            .action_fit_error = 1e-12};
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(md_extents), MPI_COMM_WORLD};
  PhasePoint start{lattice};
};

TEST(SplitDeterminant, KeepsTheProductAndAtMostFourFlavoursAField) {
  const std::vector<std::vector<Quark>> seas{two_one_one,
                                             {{0.01, 2}, {0.05, 1}},
                                             {{0.4, 1, -0.1}, {0.01, 1}, {0.02, 1}, {0.3, 1}},
                                             {{0.1, 4}},
                                             {{0.1, 6}, {0.1, 5}, {0.9, 12}},
                                             {}};
  for (const auto& quarks : seas) {
    for (const Split& each : {Split{}, Split{{0.2}, 3}, Split{{0.001, 0.02, 0.3}, 2}}) {
      std::map<std::pair<double, double>, double> flavors;
      for (const auto& [mass, count, epsilon] : quarks) flavors[{mass, epsilon}] -= count;
      for (const auto& [powers, epsilon, fields] : split_determinant(quarks, each)) {
        double positive = 0;
        for (const auto& [mass, power] : powers) {
          flavors[{mass, epsilon}] += 4 * power;
          positive += std::max(power, 0.0);
        }
        EXPECT_LE(positive, fields);
      }
      EXPECT_THAT(flavors, testing::Each(testing::Pair(testing::_, 0)));
    }
  }
}

TEST(SplitDeterminant, GivesMilcsFiveFields) {
  const auto factors =
      split_determinant({{0.0102, 2}, {0.0509, 1}, {0.635, 1, -0.23}}, {{0.2}, /*roots=*/3});
  ASSERT_EQ(factors.size(), 3U);
  EXPECT_EQ(factors[0].powers,
            (std::vector<MassPower>{{0.0102, 0.5}, {0.0509, 0.25}, {0.2, -0.75}}));
  EXPECT_EQ(factors[1].powers, (std::vector<MassPower>{{0.2, 0.75}}));
  EXPECT_EQ((std::array{factors[0].fields, factors[1].fields, factors[2].fields}),
            (std::array{1, 3, 1}));
  EXPECT_EQ(factors[2].naik_epsilon, -0.23);
  EXPECT_NEAR(series_naik_epsilon(0.635), -0.229007, 5e-7);
  EXPECT_THAT([] { split_determinant({{0.1, 1}}, {{0.3, 0.2}}); }, refuses("rise"));
  EXPECT_THAT([] { split_determinant({{0.1, 0}}); }, refuses("0 flavours"));
}

TEST_F(Sea, HeatBathAndActionAgreeWithPlainMatrixFunctions) {
  constexpr std::uint64_t seed = 3;
  const HisqTermOptions options = precise();
  HisqTerm<double> quarks(exec, lattice, options);
  quarks.refresh(start.links, seed);
  const double at_start = quarks.action(start.links);
  const plain::Links before = array_from(start.links);
  update_links(exec, start.links, start.momentum, 0.1);
  const plain::Links after = array_from(start.links);

  double eta_squared = 0;
  double expected = 0;
  std::uint32_t stream = 0;
  for (const Determinant& f : options.determinants) {
    const VectorField<double> noise(exec, lattice, {.components = f.fields});
    fill_gaussian(exec, noise, {seed, stream++});
    for (int field = 0; field < f.fields; ++field) {
      const auto eta = plain::on_parity(component(array_from(noise), field), 0);
      const auto phi = applied(f, 0.5 / f.fields, before, eta);
      eta_squared += plain::dot(eta, eta).real();
      expected += plain::dot(phi, applied(f, -1.0 / f.fields, after, phi)).real();
    }
  }
  EXPECT_NEAR(quarks.refreshed_action().value_or(0) / eta_squared, 1, 1e-14);
  EXPECT_NEAR(at_start / eta_squared, 1, 3e-12);
  EXPECT_NEAR(quarks.action(start.links) / expected, 1, 3e-12);
  EXPECT_GT(expected - eta_squared, 1);
}

TEST_F(Sea, ForceAgreesWithFiniteDifferences) {
  HisqTerm<double> quarks(exec, lattice, precise());
  quarks.refresh(start.links, 3);
  const MomentumField<double> force(exec, lattice);
  quarks.add_force(force, start.links, 0.5);
  const LinkField<double> moved(exec, lattice);
  const double difference = plain::derivative(
      [&](double h) {
        copy(exec, moved, start.links);
        update_links(exec, moved, start.momentum, h);
        return quarks.action(moved);
      },
      2e-4);
  EXPECT_NEAR(plain::trace_of_product(array_from(start.momentum), array_from(force)) / difference,
              0.5, 1e-8);
}

TEST_F(Sea, EachDeterminantsForceIsThatOfItsOwnTerm) {
  HisqTermOptions options = precise();
  HisqTerm<double> all(exec, lattice, options);
  options.determinants.resize(1);
  HisqTerm<double> first(exec, lattice, options);
  all.refresh(start.links, 3);
  first.refresh(start.links, 3);
  const MomentumField<double> force(exec, lattice);
  first.add_force(force, start.links, 1);
  const plain::Links p = array_from(force);
  const std::vector<double> sizes = all.forces(start.links);
  ASSERT_EQ(sizes.size(), 4U);
  EXPECT_NEAR(sizes[0], std::sqrt(-plain::trace_of_product(p, p) / p.values.size()), 1e-12);
  EXPECT_EQ(all.iterations()[0], first.iterations()[0]);
}

TEST_F(Sea, LooseForcesLeaveATrajectoryReversible) {
  HisqTermOptions options = precise();
  options.force_tolerance = 1e-2;
  const auto quarks = std::make_shared<HisqTerm<double>>(exec, lattice, options);
  quarks->refresh(start.links, 3);
  expect_reversible(lattice, {{{quarks}, 2, Scheme::force_gradient}, {{gauge_term(lattice)}}}, 0.4);
}

TEST_F(Sea, ChecksItsFitsAgainstTheSpectrum) {
  // Unit links with periodic time have the momentum π/2 on every axis here, and so −D² = 4 (7/3)².
  const Lattice box({4, 4, 4, 4}, MPI_COMM_SELF);
  const LinkField<double> unit(exec, box);
  fill_random_links(exec, unit, 1, 0);
  const auto refresh = [&](std::optional<double> bound, double epsilon = 0) {
    const HisqTermOptions options{0.3, epsilon, TimeBoundary::periodic};
    auto bounded = options;
    bounded.spectrum_bound = bound;
    HisqTerm<double>(exec, box, bounded).refresh(unit, 1);
  };
  EXPECT_THAT([&] { refresh(21.5); }, refuses("eigenvalue of 21.7778, but the rational functions "
                                              "hold only up to 21.5"));
  for (const double roughness : {0.0, 100.0}) {
    fill_random_links(exec, unit, 1, roughness);
    for (const double epsilon : {-2.0, -0.4, 0.0, 2.0}) EXPECT_NO_THROW(refresh({}, epsilon));
  }

  HisqTerm<double> tight(exec, lattice, {.mass = 0.3, .spectrum_bound = 10});
  EXPECT_THAT([&] { tight.refresh(start.links, 1); }, refuses("hold only up to 10"));
  EXPECT_THAT([&] { tight.action(start.links); }, refuses("call refresh first"));
}

}  // namespace
}  // namespace quarkos::test
