#include "cli/program.hpp"

namespace quarkos::test {
namespace {

using testing::HasSubstr;
using Tuning = Program;

const std::string command = "gauge-force links.npy --beta 6 --weights 1,-0.1,0.05 --profile ";

TEST_F(Tuning, ASecondRunFindsItsChoicesInTheCacheAndAllGiveTheSameBits) {
  const auto seconds_tuning = [&](const std::string& options) {
    return succeed(command + "--json --tuning-cache cache " + options, {2})
        .number("seconds_tuning");
  };
  EXPECT_EQ(seconds_tuning("--out untuned --no-tuning"), 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "cache"));
  EXPECT_GT(seconds_tuning("--out tuned"), 0);
  EXPECT_EQ(seconds_tuning("--out cached"), 0);
  EXPECT_TRUE(contents_of(folder / "tuned") == contents_of(folder / "untuned"));
  EXPECT_TRUE(contents_of(folder / "cached") == contents_of(folder / "untuned"));
}

TEST_F(Tuning, TheProfileListsEachKernel) {
  EXPECT_THAT(succeed(command + "--json").json("profile"),
              HasSubstr(R"("calls":2,"flops_per_second":)"));
  EXPECT_THAT(succeed(command).out,
              testing::ContainsRegex("calls +seconds +Gflop/s +GB/s.*collect_leaves +2 "));
}

TEST_F(Tuning, RefusesACacheThatItCannotOrMustNotWrite) {
  expect_refusal(command + "--tuning-cache missing/cache", "a folder that exists", 2);
  expect_refusal(command + "--tuning-cache links.npy", "holds something else");
}

}  // namespace
}  // namespace quarkos::test
