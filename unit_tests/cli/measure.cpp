// The measuring commands, on one file and on many.

#include <cmath>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;

class Measure : public Program {
 protected:
  Measure() {
    for (const unsigned seed : {1U, 2U, 3U}) {
      save(folder / ("c" + std::to_string(seed)),
           milc_file(plain::random_su3({4, 2, 2, 4}, 4, seed, 1), std::endian::big));
    }
  }

  Json report(const std::string& arguments, int ranks = 1, int status = 0) const {
    const Outcome outcome = run(arguments + " --json --no-tuning", {ranks});
    EXPECT_EQ(outcome.statuses, std::vector(ranks, status)) << outcome.errors;
    return Json::parse(outcome.out);
  }
};

TEST_F(Measure, KeepsEachResultAndDoesOnlyWhatIsMissing) {
  const std::string flow = "flow --step 0.05 --time 0.1 --out results ";
  const std::string whole = contents_of(folder / "c2");
  save(folder / "c2", whole.substr(0, whole.size() - 1));
  const Outcome broken = run(flow + "c1 c2 gone c3 --json", {2});
  EXPECT_EQ(broken.statuses, (std::vector{1, 1}));
  EXPECT_EQ(broken.json("failed"), R"(["c2","gone"])");
  EXPECT_THAT(broken.errors, HasSubstr("c2"));
  EXPECT_EQ(names_in(folder / "results").size(), 2U);

  save(folder / "c2", whole);
  const Json all = report(flow + "c1 c2 c3");
  EXPECT_EQ(all["measured"], 1);
  double sum = 0;
  double squares = 0;
  for (const std::string& name : names_in(folder / "results")) {
    const double energy = Json::parse(contents_of(folder / "results" / name))["energy_clover"][2];
    sum += energy / 3;
    squares += energy * energy / 3;
  }
  EXPECT_NEAR(all["energy_clover"][2], sum, 1e-14);
  EXPECT_NEAR(all["energy_clover_error"][2], std::sqrt((squares - sum * sum) / 2), 1e-10);

  expect_refusal("flow --step 0.05 --time 0.2 --out results c1 c2", "name another --out", 2);
  expect_refusal(flow + "c1 ./c1", "named twice");
  fs::copy_file(folder / "c3", folder / "c1", fs::copy_options::overwrite_existing);
  const Json replaced = report(flow + "c1 c2");
  EXPECT_EQ(replaced["measured"], 1);
  EXPECT_EQ(replaced["other_results"], 1);
  EXPECT_THAT(names_in(folder / "results"), testing::Contains(testing::EndsWith(".json.replaced")));

  // These have no result of their own to differ from.
  fs::create_symlink("c3", folder / "link");
  expect_refusal("flow --step 0.05 --time 0.2 --out results --save flowed link",
                 "time 0.1, not 0.2");
  expect_refusal(flow + "link c3", "named twice");
}

TEST_F(Measure, BinsByTheNumbersInTheNamesAndTrustsNoUnverifiedResult) {
  fs::copy_file(folder / "c1", folder / "c10");
  const std::string flow = "flow --time 0 --bins 2 --out results ";
  const auto energy = [&](const char* file) {
    return report(std::string("flow --time 0 ") + file)["energy_clover"][0].get<double>();
  };
  EXPECT_NEAR(report(flow + "c1 c10 c2 c3")["energy_clover_error"][0],
              std::fabs(energy("c2") - energy("c3")) / 4, 1e-14);

  std::string bytes = contents_of(folder / "c2");
  bytes.back() ^= 1;
  save(folder / "bad", bytes);
  report(flow + "c1 bad --ignore-checksum");
  EXPECT_EQ(report(flow + "c1 bad", 1, 1)["failed"], Json({"bad"}));
}

TEST_F(Measure, TakesARunsFolderWithoutItsWarmUp) {
  report("generate run --lattice 2,2,2,4 --beta 5 --warmup 2 --trajectories 5 --save-every 1");
  const Json spectrum =
      report("spectrum run --masses 0.3,0.5 --source corner-wall --source-times 0,1", 2);
  EXPECT_EQ(spectrum["configurations"], 3);
  const Json& pion = spectrum["correlators"][1];
  EXPECT_EQ(pion["masses"], Json({0.3, 0.5}));
  EXPECT_EQ(pion["real_error"].size(), 4U);
  EXPECT_EQ(pion["effective_mass_error"].size(), 2U);
  EXPECT_THAT(run("condensate run --masses 0.3 --vectors 2").out, HasSubstr("condensate"));
  expect_refusal("condensate . --masses 0.3", "not that of a run");
}

TEST_F(Measure, FlowSavesItsLinks) {
  const Json first = report("flow c1 --flow symanzik --step 0.05 --time 0.11 --save flowed");
  EXPECT_EQ(first["t"], Json({0, 0.05, 0.1}));
  EXPECT_NEAR(report("flow flowed --time 0")["charge"][0], first["charge"][2], 1e-14);
  expect_refusal("flow c1 --time 0 --save c2", "--overwrite");
}

TEST_F(Measure, GaugeFixMeetsItsToleranceInTheFileOrWritesNothing) {
  const std::string fix = "gauge-fix --gauge coulomb --format milc ";
  EXPECT_LE(report(fix + "c1 fixed --tolerance 1e-14", 2)["theta"], 1e-14);
  EXPECT_EQ(
      report("gauge-fix --gauge coulomb --format npy fixed again --tolerance 1e-14")["sweeps"], 0);
  expect_refusal(fix + "c1 out --tolerance 1e-18", "in single precision the violation");
  expect_refusal(fix + "c1 out --max-sweeps 2", "after 2 sweeps", 2);
  expect_refusal("spectrum c1 --masses 0.1 --seed 3", "needs --source random-wall");
}

TEST_F(Measure, DeflatesWithModesThatItFindsOrReads) {
  const Json eigen = report("eigen c1 --count 20 --out modes --precision single", 2);
  const std::vector<double> values = eigen["eigenvalues"];
  EXPECT_TRUE(values.size() == 20 && std::ranges::is_sorted(values));
  EXPECT_THAT(std::vector<double>(eigen["residuals"]), testing::Each(testing::Le(1e-10)));

  save(folder / "b",
       npy_file("<c16", "4, 2, 2, 4, 3",
                payload_of(plain::random_vectors({4, 2, 2, 4}, 1, 1), {8, std::endian::little})));
  const std::string solve = "solve c1 --iterate-in double --source b --overwrite --masses 0.01";
  const int plain = report(solve + " --out plain")["iterations"];
  EXPECT_LT(report(solve + " --out found --deflate 20")["iterations"], plain);
  EXPECT_LT(report(solve + " --out read --deflate modes")["iterations"], plain);
  report(solve + ",0.1 --out plain");
  report(solve + ",0.1 --out read --deflate modes");
  EXPECT_LT(npy_distance(folder / "read", folder / "plain"), 1e-9);

  // The source is on an odd site, and the modes serve the last two quarks.
  const std::string mesons =
      "spectrum c1 --origin 1,0,0,0 --masses 0.6,0.01,0.1 --naik-epsilons=-0.2,0,0";
  const double pion = report(mesons)["correlators"][3]["real"][2];
  const auto deflated = report(mesons + " --deflate modes", 2);
  EXPECT_NEAR(deflated["correlators"][3]["real"][2], pion, 1e-8 * pion);
  EXPECT_EQ(deflated["modes"], 20);
  const std::string condensate = "condensate c1 --masses 0.01 --vectors 2";
  EXPECT_NEAR(report(condensate + " --deflate 6")["condensate"][0],
              report(condensate)["condensate"][0], 1e-9);

  expect_refusal("solve c2 --source b --masses 0.01 --out other --deflate modes",
                 "the modes of c1 (plaquette", 2);
  expect_refusal(condensate + " --naik-epsilons 0.01 --deflate modes",
                 "Naik epsilon 0) fit no quark");
  expect_refusal(solve + " --out modes --deflate modes", "input");
  expect_refusal("eigen c1 --count 2000000000", "memory");
}

}  // namespace
}  // namespace quarkos::test
