// The search, on made-up times.

#include "runtime/search.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace quarkos::test {
namespace {

using detail::Choice;

const detail::Parameters parameters{{"a", {4, 1, 2, 8}}, {"b", {0, 1, 2}}};
constexpr Choice usual{4, 0};

TEST(Search, FindsTheBestValueOfEachParameter) {
  const auto measure = [](const Choice& choice, int runs) {
    return runs * 1e-5 * (choice[0] == 2 ? 1 : 1.2) * (choice[1] == 2 ? 1 : 1.1);
  };
  EXPECT_EQ(detail::search(parameters, measure), (Choice{2, 2}));
}

TEST(Search, KeepsTheDefaultAgainstAGainWithinNoise) {
  const auto measure = [](const Choice& choice, int runs) {
    return runs * 1e-3 * (choice == usual ? 1 : 0.99);
  };
  EXPECT_EQ(detail::search(parameters, measure), usual);
}

TEST(Search, IsNotFooledByAClockThatSpeedsUp) {
  int calls = 0;
  const auto measure = [&](const Choice&, int runs) { return runs * (++calls < 8 ? 2e-3 : 1e-3); };
  EXPECT_EQ(detail::search(parameters, measure), usual);
}

TEST(Search, ForgivesACandidatesSlowFirstRun) {
  bool loaded = false;
  const auto measure = [&](const Choice& choice, int runs) {
    return runs * (choice[0] != 8 ? 2e-3 : std::exchange(loaded, true) ? 1e-3 : 2e-2);
  };
  EXPECT_EQ(detail::search(parameters, measure), (Choice{8, 0}));
}

TEST(Search, KeepsToItsBudgetAndSparesSlowKernels) {
  for (const double once : {1e-6, 1e-3, 1e-2, 3e-2, 0.1, 2.0}) {
    int all_runs = 0;
    detail::search(parameters, [&](const Choice& choice, int runs) {
      all_runs += runs;
      return runs * once * (choice == usual ? 1 : 0.95);
    });
    EXPECT_LE((all_runs - 2) * once, detail::search_budget_seconds) << once;
    EXPECT_EQ(all_runs == 1, once > 1) << once;
  }
}

}  // namespace
}  // namespace quarkos::test
