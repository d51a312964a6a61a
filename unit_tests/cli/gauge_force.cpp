#include "cli/program.hpp"
#include "support/plain_gauge.hpp"

namespace quarkos::test {
namespace {

using GaugeForce = Program;

TEST_F(GaugeForce, MatchesAPlainWalkWithTheSameBitsOnAnyRanks) {
  const plain::Links field = plain::random_su3({2, 4, 6, 2}, 4, 1, 1.5);
  const plain::ByShape weights{1.5, -0.1, 0.04};
  save(folder / "field", npy_file(field));
  save(folder / "expected", npy_file(plain::gauge_force(field, 6.5, weights)));
  const double action = plain::gauge_action(field, 6.5, weights);
  const std::string command = "gauge-force field --beta 6.5 --weights 1.5,-0.1,0.04 --json --out ";

  const Outcome one = succeed(command + "one");
  EXPECT_NEAR(one.number("action") / action, 1, 1e-13);
  EXPECT_LT(npy_distance(folder / "one", folder / "expected"), 1e-13);
  EXPECT_EQ(succeed(command + "three", {3}).json("action"), one.json("action"));
  EXPECT_TRUE(contents_of(folder / "three") == contents_of(folder / "one"));
  EXPECT_NEAR(succeed(command + "single --precision single", {2}).number("action") / action, 1,
              1e-6);
  EXPECT_LT(npy_distance(folder / "single", folder / "expected"), 2e-5);
}

TEST_F(GaugeForce, IsWilsonsWithoutWeights) {
  const double plaquettes = 6 * 6 * 6 * 6 * 6;
  EXPECT_NEAR(succeed("gauge-force links.npy --beta 5 --json").number("action"),
              -5 * plaquettes * plaquette_of(links), 1e-9);
}

TEST_F(GaugeForce, RefusesBadInput) {
  expect_refusal("gauge-force links.npy", "--beta is required");
  expect_refusal("gauge-force links.npy --beta nan", "a finite number");
  expect_refusal("gauge-force links.npy --beta 6 --weights 1,0", "three finite numbers", 2);
  expect_refusal("gauge-force links.npy --beta 1e300 --weights 1e300,0,0 --out f", "overflows", 2);
  expect_refusal("gauge-force links.npy --beta 6 --out links.npy", "would replace the input");
  save(folder / "phased.npy", npy_file(plain::with_phases(links)));
  expect_refusal("gauge-force phased.npy --beta 6 --out f", "from SU(3)", 2);
}

}  // namespace
}  // namespace quarkos::test
