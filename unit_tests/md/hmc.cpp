// Whole trajectories and the accept step.

#include <cmath>
#include <set>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/md/hmc.hpp>

#include "md/dynamics.hpp"

namespace quarkos::test {
namespace {

/// The mean of a series, and its error from 20 bins.
std::pair<double, double> mean_and_error(const std::vector<double>& series) {
  constexpr std::size_t bins = 20;
  const std::size_t length = series.size() / bins;
  double sum = 0;
  double squares = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    double mean = 0;
    for (std::size_t i = 0; i < length; ++i) mean += series[bin * length + i] / length;
    sum += mean / bins;
    squares += mean * mean / bins;
  }
  return {sum, std::sqrt((squares - sum * sum) / (bins - 1))};
}

/// The plaquette of SU(3) at small β, where plaquettes decouple: the mean of Re tr U / 3 with the
/// weight exp(β Re tr U / 3), by Weyl's integral over the eigenvalues.
double single_plaquette_mean(double beta) {
  constexpr int points = 24;
  const double spacing = 2 * std::acos(-1.0) / points;
  double weights = 0;
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    for (int j = 0; j < points; ++j) {
      const double a = spacing * i;
      const double b = spacing * j;
      const double plaquette = (std::cos(a) + std::cos(b) + std::cos(a + b)) / 3;
      const double haar = std::sin((a - b) / 2) * std::sin(a + b / 2) * std::sin(b + a / 2);
      const double weight = haar * haar * std::exp(beta * plaquette);
      weights += weight;
      sum += weight * plaquette;
    }
  }
  return sum / weights;
}

TEST(Hmc, SamplesTheRightEnsemble) {
  if (world_size() > 1) GTEST_SKIP() << "more ranks give the same bits";
  // At this β, cubes of plaquettes add only some 1e-5 to the mean of a single one.
  constexpr double beta = 1.4;
  const Lattice lattice({4, 4, 6, 4}, MPI_COMM_WORLD);
  const auto links = warm_links(lattice);
  Hmc<double> hmc(DefaultSpace{}, lattice, {{{gauge_term(lattice, {beta})}, 7, Scheme::leapfrog}});
  std::vector<double> boltzmann;
  std::vector<double> plaquettes;
  int rejected = 0;
  for (int n = 0; n < 20; ++n) hmc.run_trajectory(links, n, Accept::always);
  for (int n = 20; n < 420; ++n) {
    const TrajectoryReport report = hmc.run_trajectory(links, n);
    rejected += report.accepted ? 0 : 1;
    boltzmann.push_back(std::exp(-report.delta_h));
    plaquettes.push_back(measure_gauge(DefaultSpace{}, links).plaquette());
  }
  EXPECT_GT(rejected, 40);
  const auto [factor, factor_error] = mean_and_error(boltzmann);
  EXPECT_NEAR(factor, 1, 3 * factor_error);
  EXPECT_LT(factor_error, 0.06);
  const auto [plaquette, error] = mean_and_error(plaquettes);
  EXPECT_NEAR(plaquette, single_plaquette_mean(beta), 3 * error);
  EXPECT_LT(error, 1e-3);
}

template <class Real>
void expect_same_bits() {
  const auto run = [](const LinkField<Real>& links, int first, int last, std::uint64_t seed = 5) {
    const Lattice& lattice = links.lattice();
    Hmc<Real> hmc(DefaultSpace{}, lattice, {{{gauge_term<Real>(lattice)}, 3}}, {0.25, seed});
    double delta_h = 0;
    for (int n = first; n <= last; ++n) {
      delta_h = hmc.run_trajectory(links, n, Accept::always).delta_h;
    }
    return std::pair{delta_h, array_from(links).values};
  };
  const Lattice whole(coords_of(md_extents), MPI_COMM_SELF);
  const auto unbroken = run(warm_links<Real>(whole), 1, 2);
  EXPECT_FALSE(run(warm_links<Real>(whole), 1, 2, 6) == unbroken);
  const auto halfway = warm_links<Real>(whole);
  run(halfway, 1, 1);
  for (const Lattice& lattice : every_decomposition(md_extents)) {
    EXPECT_TRUE(run(field_from<LinkField<Real>>(array_from(halfway), lattice), 2, 2) == unbroken)
        << describe(lattice);
  }
}

TEST(Hmc, ResumesToTheSameBitsOnAnyGrid) {
  expect_same_bits<double>();
  expect_same_bits<float>();
}

class AcceptStep : public testing::Test {
 protected:
  Lattice lattice{{2, 2, 6, 2}, MPI_COMM_WORLD};
  LinkField<double> links = warm_links(lattice);
  std::shared_ptr<Recorder> first = std::make_shared<Recorder>();
  std::shared_ptr<Recorder> second = std::make_shared<Recorder>();
  TimeScales<double> scales{{.terms = {first}}, {.terms = {second}}};
  quarkos::Hmc<double> hmc{DefaultSpace{}, lattice, scales};
};

TEST_F(AcceptStep, AcceptsWithTheBoltzmannFactor) {
  constexpr int trajectories = 400;
  constexpr double probability = 0.3;
  second->rise = -std::log(probability);
  double accepted = 0;
  for (int n = 0; n < trajectories; ++n) {
    const plain::Links before = array_from(links);
    const TrajectoryReport report = hmc.run_trajectory(links, n);
    ASSERT_NEAR(report.delta_h, second->rise, 1e-12);
    ASSERT_EQ(array_from(links).values == before.values, !report.accepted);
    accepted += report.accepted ? 1 : 0;
  }
  EXPECT_NEAR(accepted / trajectories, probability,
              3 * std::sqrt(probability * (1 - probability) / trajectories));

  std::set<std::uint64_t> seeds(first->seeds.begin(), first->seeds.end());
  seeds.insert(second->seeds.begin(), second->seeds.end());
  EXPECT_EQ(seeds.size(), 2U * trajectories);

  second->rise = 1e6;
  EXPECT_TRUE(hmc.run_trajectory(links, 0, Accept::always).accepted);
  second->rise = -1e6;
  EXPECT_TRUE(hmc.run_trajectory(links, 0).accepted);
}

TEST_F(AcceptStep, RefusesBadInputAndKeepsTheLinks) {
  const plain::Links before = array_from(links);
  first->rise = NAN;
  EXPECT_THAT([&] { hmc.run_trajectory(links, 7, Accept::always); }, refuses("in trajectory 7"));
  EXPECT_TRUE(array_from(links).values == before.values);

  const LinkField<double> declared(DefaultSpace{}, lattice, {.conventions = {true}});
  const auto undeclared = field_from<LinkField<double>>(plain::with_phases(before), lattice);
  EXPECT_THAT([&] { hmc.run_trajectory(declared, 1); }, refuses("apply_conventions"));
  EXPECT_THAT([&] { hmc.run_trajectory(undeclared, 1); }, refuses("from SU(3)"));
  if (world_size() == 1) return;
  const HmcOptions own_seed{.seed = static_cast<std::uint64_t>(lattice.rank()) << 40};
  EXPECT_THAT([&] { hmc.run_trajectory(links, lattice.rank()); }, refuses("differ between ranks"));
  EXPECT_THAT([&] { quarkos::Hmc<double>(DefaultSpace{}, lattice, scales, own_seed); },
              refuses("differ between ranks"));
}

}  // namespace
}  // namespace quarkos::test
