// `quarkos generate` as a process that is killed, and `quarkos rational`.

#include <cmath>
#include <csignal>
#include <regex>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Generate : public Program {
 protected:
  static constexpr const char* options =
      " --lattice 2,2,4,4 --beta 6.0 --gauge-action symanzik-1loop --u0 0.86372 --masses 0.1,0.635"
      " --flavors 2,1 --naik-epsilons=0,auto --warmup 1 --length 0.2 --save-every 1"
      " --trajectories 2 --no-tuning";

  Outcome finish(const std::string& arguments, const Launch& launch = {}) const {
    Outcome outcome = run("generate --json " + arguments, launch);
    EXPECT_EQ(outcome.statuses, std::vector(launch.ranks, 0)) << outcome.errors;
    return outcome;
  }

  /// All that a run has written, but its times.
  std::string files_of(const std::string& name) const {
    std::string all;
    for (const std::string& file : names_in(folder / name)) {
      const std::string text = contents_of(folder / name / file);
      all += file + (file == "history.jsonl"
                         ? std::regex_replace(text, std::regex("\"seconds\":[^,]*"), "")
                         : text);
    }
    return all;
  }
};

TEST_F(Generate, GoesOnToTheSameBitsFromAKillAtEachStepOfItsWriting) {
  const Outcome whole = finish(std::string("whole") + options);
  EXPECT_THAT(whole.errors, HasSubstr("trajectory 2 of 2"));
  EXPECT_EQ(whole.json("after_warmup"), "1");
  int kills = 0;
  int cut_lines = 0;
  // A kill at pwrite comes after half of its bytes.
  for (const auto& [function, stride] : {std::pair{"rename", 1}, {"pwrite", 4}}) {
    for (int call = stride;; call += stride, ++kills) {
      const std::string point = function + (' ' + std::to_string(call));
      fs::remove_all(folder / "run");
      const Outcome killed =
          run(std::string("generate run") + options, {.prelude = interrupt(point, SIGKILL)});
      if (killed.statuses == std::vector{0}) break;
      const std::string history = contents_of(folder / "run/history.jsonl");
      cut_lines += history.empty() || history.ends_with('\n') ? 0 : 1;
      // Before its options are on the disk, there is no run.
      const bool is_planned = fs::exists(folder / "run/options.json");
      EXPECT_TRUE(is_planned || call == 1) << point;
      finish(std::string("run") + (is_planned ? " --no-tuning" : options),
             {.ranks = 1 + kills % 2});
      EXPECT_TRUE(files_of("run") == files_of("whole")) << point;
    }
  }
  EXPECT_GE(kills, 12);
  EXPECT_GE(cut_lines, 1);
}

TEST_F(Generate, EndsCleanlyOnASignalATimeLimitAndAFullDisk) {
  finish(std::string("whole") + options);
  const Outcome stopped =
      finish(std::string("run") + options, {.ranks = 2, .prelude = interrupt("rename 3", SIGTERM)});
  EXPECT_EQ(stopped.json("end"), "\"signal\"");
  EXPECT_EQ(stopped.json("trajectories"), "1");
  EXPECT_EQ(finish("run --time-limit 0:00:00.001").json("end"), "\"time limit\"");

  const std::string checkpoint = contents_of(folder / "run/checkpoint.ildg");
  const Outcome full = run("generate run --no-tuning", {.prelude = interrupt("pwrite 4", 0)});
  EXPECT_EQ(full.statuses, std::vector{1});
  EXPECT_THAT(full.errors, HasSubstr("No space left"));
  EXPECT_TRUE(contents_of(folder / "run/checkpoint.ildg") == checkpoint);
  finish("run --no-tuning");
  EXPECT_TRUE(files_of("run") == files_of("whole"));

  finish("copy --options whole/options.json --no-tuning");
  EXPECT_TRUE(files_of("copy") == files_of("whole"));
}

TEST_F(Generate, StartsFromAFileAndRefusesWhatItCannotHonour) {
  const Outcome outcome = finish("run --start links.npy --beta 1 --trajectories 0");
  EXPECT_EQ(outcome.json("extents"), "[6,6,6,6]");
  expect_refusal("generate run --seed 2", "seed is 1, not 2", 2);
  expect_refusal("generate new --lattice 4^4 --beta 6 --masses 0,1 --flavors 2 --trajectories 1",
                 "2 masses and 1 numbers of flavors");
  expect_refusal("generate new --time-limit 12:00", "12:00:00");
}

TEST_F(Program, RationalGivesAllDigitsOfAFit) {
  const Outcome fit = succeed("rational --masses 0.2 --powers=-0.25 --range 0,90 --order 7 --json");
  const auto report = nlohmann::json::parse(fit.out);
  ASSERT_EQ(report["poles"].size(), 7U);
  double at_zero = report["constant"];
  for (std::size_t k = 0; k < 7; ++k)
    at_zero += report["residues"][k].get<double>() / report["poles"][k].get<double>();
  // The ends are among the error's extrema, which the fit levels to 1e-4 of the largest.
  const double share = std::fabs(at_zero * std::pow(0.16, 0.25) - 1) / fit.number("error");
  EXPECT_THAT(share, testing::AllOf(testing::Ge(1 - 1e-4), testing::Le(1 + 1e-6)));
  EXPECT_NEAR(fit.number("error"), 2.4e-7, 0.1e-7);
  EXPECT_THAT(succeed("rational --masses 0.2 --powers -1/4 --range 0,90 --error 3e-7").out,
              HasSubstr(fit.json("constant")));
  expect_refusal("rational --masses 0.2 --powers 0.5 --range 0,90", "--order or --error");
  for (const std::string powers : {"1/0", "1/", "/2", "1/2/3", "0/0"})
    expect_refusal("rational --masses 0.2 --range 0,90 --order 3 --powers " + powers, "fractions");
}

}  // namespace
}  // namespace quarkos::test
