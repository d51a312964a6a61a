// Runs in a folder.

#include <cmath>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/io/gauge_file.hpp>
#include <quarkos/md/ensemble.hpp>

#include <quarkos/solver/control.hpp>

#include "io/fixture.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::Pair;

class Runs : public WithFolder {
 protected:
  static EnsembleOptions quenched(int trajectories) {
    return {.lattice = {{4, 2, 6, 4}},
            .beta = 5.5,
            .warmup = 2,
            .trajectories = trajectories,
            .save_every = 2};
  }

  static EnsembleOptions with_quarks(int trajectories) {
    EnsembleOptions options = quenched(trajectories);
    options.gauge_action = GaugeLoops::symanzik_one_loop;
    options.u0 = 0.86372;
    options.masses = {0.1, 0.25, 0.635};
    options.flavors = {2, 1, 1};
    options.naik_epsilons = {0, 0, from_series};
    options.length = 0.3;
    return options;
  }

  std::vector<TrajectoryRecord> run(const fs::path& where, const EnsembleOptions& options = {},
                                    const RunControl& control = {}) const {
    Ensemble ensemble(exec, MPI_COMM_WORLD, where, options);
    ensemble.run(control);
    return ensemble.history();
  }

  auto going_on(const EnsembleOptions& options = {}) const {
    return [this, options] { run(path, options); };
  }

  void edit(const char* name, const std::string& from, const std::string& to) const {
    on_first_rank([&] { save(path / name, replaced(contents_of(path / name), from, to)); });
  }

  static std::vector<double> chain_of(const std::vector<TrajectoryRecord>& history) {
    std::vector<double> numbers;
    for (const TrajectoryRecord& record : history)
      numbers.insert(numbers.end(), {record.delta_h, record.plaquette, 1.0 * record.steps});
    return numbers;
  }
};

TEST_F(Runs, GoOnToTheSameBitsOnAnotherGrid) {
  const auto unbroken = run(folder / "unbroken", with_quarks(4));
  on_first_rank([&] {
    EnsembleOptions first = with_quarks(1);
    first.forces_every = 1;
    Ensemble(exec, MPI_COMM_SELF, path, first, {.forced_halos = {Axis::x, Axis::t}}).run();
  });
  int forces = 0;
  const RunControl hasty{.should_stop = [&] { return rank == world_size() - 1 && ++forces > 5; }};
  {
    Ensemble stopped(exec, MPI_COMM_WORLD, path, {.trajectories = 4});
    EXPECT_EQ(stopped.run(hasty), RunEnd::stopped);
    EXPECT_EQ(stopped.run({.time_limit = 1e-9}), RunEnd::time_limit);
    EXPECT_EQ(stopped.history().size(), 1U);
  }
  const auto resumed = run(path);
  EXPECT_EQ(chain_of(resumed), chain_of(unbroken));
  EXPECT_EQ(resumed.back().determinant_forces.size(), resumed.back().iterations.size());
  EXPECT_THAT(names_in(path), ElementsAre("checkpoint.ildg", "config.000002.nersc",
                                          "config.000004.nersc", "history.jsonl", "options.json"));
  EXPECT_TRUE(contents_of(path / "config.000004.nersc") ==
              contents_of(folder / "unbroken/config.000004.nersc"));
}

TEST_F(Runs, SaveTheLinksThatTheyKeptWithTheirAction) {
  EnsembleOptions options = with_quarks(2);
  options.save_every = 1;
  options.warmup = 1;
  run(path, overridden(options, {.trajectories = 1}));
  Ensemble ensemble(exec, MPI_COMM_WORLD, path, {.trajectories = 2});
  ensemble.run();
  EXPECT_NEAR(ensemble.couplings().rectangle, -0.02703876386, 1e-11);
  EXPECT_NEAR(ensemble.couplings().parallelogram, 0.00375097970, 1e-11);

  const LinkField<double> links(exec, ensemble.lattice());
  const GaugeMetadata metadata = read_gauge(exec, links, path / "config.000002.nersc").metadata;
  EXPECT_EQ(measure_gauge(exec, links).plaquette(), ensemble.history().back().plaquette);
  EXPECT_EQ(metadata.sequence_number, 2);
  EXPECT_THAT(metadata.header_entries, Contains(Pair("GAUGE_ACTION", "symanzik-1loop")));
  EXPECT_THAT(metadata.header_entries, Contains(Pair("MASSES", "0.1,0.25,0.635")));
  EXPECT_THAT(metadata.header_entries, Contains(Pair("WARMUP", "no")));
}

TEST_F(Runs, RejectAWildTrajectoryAndOneThatIsNotFinite) {
  const auto wild = run(path, overridden(quenched(1), {.warmup = 0, .length = 10, .steps = 1}));
  EXPECT_FALSE(wild[0].accepted);
  EXPECT_EQ(wild[0].plaquette, 1);

  run(folder / "huge", overridden(quenched(1), {.beta = 1e300}));
  const auto huge = run(folder / "huge");
  EXPECT_TRUE(huge[0].warmup && !huge[0].accepted && std::isnan(huge[0].delta_h));
  EXPECT_EQ(huge[0].plaquette, 1);
}

TEST_F(Runs, ThatStartFromEachOtherDrawOtherRandomNumbers) {
  // At β = 0 a trajectory multiplies each link by the exponential of its momentum.
  const auto links_after = [&](const char* name, const std::optional<std::string>& start) {
    run(folder / name, overridden(quenched(1), {.start = start, .beta = 0}));
    return array_from(read_gauge<double>(exec, Lattice({4, 2, 6, 4}, MPI_COMM_WORLD),
                                         folder / name / "checkpoint.ildg"));
  };
  const plain::Matrix first = links_after("first", {}).values[0];
  const plain::Matrix second = links_after("second", folder / "first/checkpoint.ildg").values[0];
  EXPECT_GT(plain::distance(second, first * first), 0.1);
}

TEST_F(Runs, RefuseOtherPhysicsAndASecondJob) {
  run(path, quenched(2));
  const std::string checkpoint = contents_of(path / "checkpoint.ildg");
  EXPECT_THAT(going_on({.beta = 5.6, .seed = 2}),
              refuses("beta is 5.5, not 5.6; seed is 1, not 2"));
  EXPECT_THAT(going_on({.masses = {0.1}, .flavors = {4}}), refuses("masses is unset, not [0.1]"));
  EXPECT_THAT(going_on({.lattice = {{4, 4, 6, 4}}}), refuses("lattice is [4,2,6,4]"));
  {
    const Ensemble first(exec, MPI_COMM_WORLD, path);
    EXPECT_THAT(going_on(), refuses("another job"));
  }
  edit("options.json", "5.5", "5.7");
  EXPECT_THAT(going_on(), refuses("options.json in"));
  on_first_rank([&] { fs::remove(path / "options.json"); });
  EXPECT_TRUE(contents_of(path / "checkpoint.ildg") == checkpoint);
  EXPECT_EQ(run(path, overridden(quenched(3), {.steps = 9})).back().steps, 9);
}

TEST_F(Runs, TakeNoChangeThatWouldSilentlyAlterTheirPhysics) {
  run(path, with_quarks(0));
  EXPECT_THAT(going_on({.action_tolerance = 1e-3}),
              refuses("action-tolerance is 1e-10, not 0.001"));
  run(path, {.action_tolerance = 1e-11});
  const std::string start = path / "checkpoint.ildg";
  EXPECT_THAT([&] { run(folder / "next", {.start = start, .beta = 6, .trajectories = 0}); },
              refuses("made with the gauge-action symanzik-1loop"));
  const EnsembleOptions kept = read_options(MPI_COMM_WORLD, path / "options.json");
  EXPECT_THAT(
      [&] {
        overridden(kept, {.masses = {0.1, 0.25, 0.4}});
      },
      refuses("would keep the Naik"));

  EXPECT_THAT(going_on({.trajectories = 1, .max_iterations = 2}), refuses("in trajectory 1"));
  EXPECT_TRUE(read_options(MPI_COMM_WORLD, path / "options.json") == kept);
}

TEST_F(Runs, NeverOverwriteAConfiguration) {
  run(path, quenched(2));
  const auto planted = path / "config.000004.nersc";
  on_first_rank([&] { fs::copy_file(path / "config.000002.nersc", planted); });
  EXPECT_THAT(going_on({.trajectories = 5}), refuses("config.000004.nersc holds other links"));
  EXPECT_TRUE(contents_of(planted) == contents_of(path / "config.000002.nersc"));
  on_first_rank([&] { fs::remove(planted); });
  EXPECT_EQ(chain_of(run(path)), chain_of(run(folder / "unbroken", quenched(5))));
  EXPECT_TRUE(contents_of(planted) == contents_of(folder / "unbroken/config.000004.nersc"));
}

TEST_F(Runs, KeepTheirCheckpointThroughAFailedSolve) {
  run(path, with_quarks(1));
  const std::string checkpoint = contents_of(path / "checkpoint.ildg");
  EXPECT_THROW(run(path, {.trajectories = 2, .max_iterations = 5}), NotConverged);
  EXPECT_THAT(going_on({.trajectories = 2, .spectrum_bound = 9}), refuses("only up to 9"));
  EXPECT_TRUE(contents_of(path / "checkpoint.ildg") == checkpoint);
  EXPECT_EQ(run(path, {.trajectories = 2}).size(), 2U);
}

TEST_F(Runs, NameWhatIsDamaged) {
  run(path, quenched(3));
  edit("checkpoint.ildg", "CHECKPOINT</key><value>1", "CHECKPOINT</key><value>2");
  EXPECT_THAT(going_on(), refuses("has the format 2"));
  edit("checkpoint.ildg", "CHECKPOINT</key><value>2", "CHECKPOINT</key><value>1");
  edit("history.jsonl", "\"trajectory\":2", "\"trajectory\":7");
  EXPECT_THAT(going_on(), refuses("history.jsonl: line 2 is damaged"));
  on_first_rank([&] { fs::remove(path / "checkpoint.ildg"); });
  EXPECT_THAT(going_on(quenched(3)), refuses("checkpoint.ildg is gone"));
}

TEST_F(Runs, RefuseBadOptionsBeforeMakingAFolder) {
  const std::vector<std::pair<EnsembleOptions, std::string>> cases{
      {{.lattice = {{4, 3, 6, 4}}}, "even"},
      {{.start = "nowhere"}, "nowhere"},
      {{.gauge_action = GaugeLoops::wilson}, "u0 has no use"},
      {{.masses = {0.1, 0.2}}, "2 masses and 3 numbers of flavors"},
      {{.masses = {0.1, -0.2, 0.3}}, "a mass is -0.2"},
      {{.length = 0}, "length is 0"},
      {{.steps = 3, .integrator = Scheme::three_g_one_f}, "even number of steps"},
      {{.acceptance = 80}, "acceptance is 80"},
      {{.hasenbusch_masses = std::vector{0.05}}, "Hasenbusch mass 0.05"}};
  for (const auto& [change, cause] : cases)
    EXPECT_THAT(going_on(overridden(with_quarks(1), change)), refuses(cause));
  EXPECT_THAT(going_on(overridden(quenched(1), {.roots = 2})), refuses("no masses"));
  EXPECT_THAT(going_on(), refuses("holds no run"));
  EXPECT_FALSE(fs::exists(path));
}

TEST_F(Runs, SampleOneEnsembleWithAnySplitAndIntegrator) {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): it is static only in Kokkos 3
  if (world_size() > 1 || Kokkos::DefaultHostExecutionSpace().concurrency() > 1)
    GTEST_SKIP() << "md_statistics runs it on one thread, as more give the same bits more slowly";
  const auto summary_of = [&](const char* name, const EnsembleOptions& algorithm) {
    const EnsembleOptions common{.lattice = {{2, 2, 2, 4}},
                                 .beta = 3,
                                 .warmup = 10,
                                 .trajectories = 90,
                                 .save_every = 0,
                                 .length = 1};
    const auto history =
        run(folder / name, overridden(overridden(with_quarks(0), common), algorithm));
    // Detailed balance makes −ΔH as likely as ΔH times exp(−ΔH), so these average to 0. Unlike
    // exp(−ΔH) they are bounded, and one spike of the force cannot swell their error.
    std::vector<double> imbalances;
    for (const TrajectoryRecord& record : std::span(history).subspan(*common.warmup)) {
      const double weight = std::exp(-std::fabs(record.delta_h));
      imbalances.push_back((1 - weight) * (record.delta_h < 0 ? 1 : -weight));
    }
    const Estimate imbalance = estimate_mean(imbalances);
    EXPECT_NEAR(imbalance.mean, 0, 3 * imbalance.error) << name;
    EXPECT_LT(imbalance.error, 0.06) << name;
    return summarize(history);
  };
  const EnsembleSummary usual = summary_of("usual", {});
  const EnsembleSummary other =
      summary_of("other", {.integrator = Scheme::three_g_one_f, .regulator_mass = 0});
  for (const EnsembleSummary& each : {usual, other}) {
    EXPECT_NEAR(each.exp_minus_delta_h.mean, 1, 3 * each.exp_minus_delta_h.error);
    EXPECT_GT(each.acceptance.mean, 0.5);
  }
  const double error = std::hypot(usual.plaquette.error, other.plaquette.error);
  EXPECT_NEAR(usual.plaquette.mean, other.plaquette.mean, 3 * error);
  EXPECT_LT(error, 0.01);
}

}  // namespace
}  // namespace quarkos::test
