// The parts of a run that need no fields: its options as text, its steps and its statistics.

#include <cmath>
#include <random>

#include "md/ensemble_defaults.hpp"
#include "md/scheme_table.hpp"
#include "md/step_tuning.hpp"
#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

EnsembleOptions usual_options(Scheme scheme) {
  return detail::completed({.lattice = {{24, 24, 24, 64}},
                            .beta = 6,
                            .masses = {0.0102, 0.635},
                            .flavors = {2, 1},
                            .naik_epsilons = {0, from_series},
                            .seed = UINT64_MAX,
                            .trajectories = 9,
                            .integrator = scheme});
}

TEST(RunOptions, SurviveAsText) {
  EnsembleOptions options = usual_options(Scheme::omelyan);
  options.start = "a \"b\"\n/é";
  EXPECT_TRUE(parse_options(options_text(options)) == options);
  const EnsembleOptions typed{.beta = 6, .naik_epsilons = {0, from_series}};
  EXPECT_TRUE(
      parse_options("\xEF\xBB\xBF{\"beta\": 6, // why\r\n\"naik-epsilons\": [0, \"auto\"]}") ==
      typed);
}

TEST(RunOptions, AreReadStrictly) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"beta": 6, "beta": 7})", "\"beta\" is given twice"},
           {R"({"betta": 6})", "no option \"betta\""},
           {R"({"steps": 1.5})", "steps: 1.5 is not a whole number"},
           {R"({"steps": 4294967297})", "too large"},
           {R"({"masses": "0.1,0.2"})", "is not a list"},
           {R"({"lattice": [4,4,4,4,4]})", "right length"},
           {R"({"integrator": "rk4"})", "none of leapfrog, omelyan"},
           {"beta = 6", "not a JSON object"},
           {std::string(50000, '['), "too deeply"}}) {
    EXPECT_THAT([&text = text] { parse_options(text); }, refuses(cause));
  }
}

TEST(StepTuning, FindsTheAcceptanceFromAColdStartAndThenKeepsItsSteps) {
  std::mt19937 random(1);
  std::normal_distribution<double> gaussian;
  for (const Scheme scheme : all_schemes) {
    for (const double factor : {0.5, 2.0}) {
      const EnsembleOptions options = usual_options(scheme);
      const int order = detail::table_of(scheme).order;
      const double right = factor * detail::guessed_steps(options);
      std::vector<TrajectoryRecord> history;
      for (int n = 1; n <= 60; ++n) {
        const int steps = detail::next_steps(options, history);
        const double error = std::pow(right / steps, order);
        const double mean = 0.128 * error * error;  // erfc(√0.128 / 2) = 0.8
        const double cold = 300 * std::exp(-n / 3.0) * error;
        history.push_back(
            {.delta_h = mean + cold + std::sqrt(2 * mean) * gaussian(random), .steps = steps});
      }
      EXPECT_NEAR(history[50].steps, right, 0.2 * right + 0.5) << to_string(scheme);
      EXPECT_EQ(history[59].steps, history[50].steps);
    }
  }
}

TEST(StepTuning, NeverEndsBelowTheLimitOfStability) {
  std::mt19937 random(1);
  std::normal_distribution<double> gaussian;
  EnsembleOptions options = usual_options(Scheme::omelyan);
  options.lattice = {2, 2, 2, 4};
  for (options.warmup = 1; *options.warmup < 60; ++*options.warmup) {
    std::vector<TrajectoryRecord> history;
    for (int n = 0; n < *options.warmup; ++n) {
      const int steps = detail::next_steps(options, history);
      history.push_back(
          {.delta_h = (steps < 3 ? 8 : 0) + gaussian(random) / (steps * steps), .steps = steps});
    }
    EXPECT_GE(detail::next_steps(options, history), 3) << *options.warmup;
  }
}

TEST(Statistics, AllowForAutocorrelation) {
  // x′ = ρ x + noise has the autocorrelation time (1 + ρ) / (2 − 2ρ).
  std::mt19937 random(1);
  std::normal_distribution<double> gaussian;
  constexpr int length = 40000;
  for (const double rho : {0.0, 0.9}) {
    std::vector<double> series{0};
    while (series.size() < length) series.push_back(rho * series.back() + gaussian(random));
    const Estimate estimate = estimate_mean(series);
    EXPECT_NEAR(estimate.autocorrelation_time * (2 - 2 * rho) / (1 + rho), 1, 0.2);
    EXPECT_NEAR(estimate.error * std::sqrt(length) * (1 - rho), 1, 0.1);
  }
  EXPECT_DOUBLE_EQ(estimate_mean(std::array{1.0, 3.0}).error, std::sqrt(1.0));
  EXPECT_TRUE(std::isnan(estimate_mean(std::array{1.0}).error));
}

}  // namespace
}  // namespace quarkos::test
