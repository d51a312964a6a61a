// run_tuned() on work that only counts its calls.

#include <functional>

#include "tuning/fixture.hpp"

namespace quarkos::test {
namespace {

using detail::Choice;
using detail::Tuning;

class Tuner : public WithFolder {
 protected:
  struct Outcome {
    int runs = 0;
    int last = 0;
  };

  static Lattice lattice_with(const ContextOptions& options) {
    return {{6, 6, 6, 6}, MPI_COMM_WORLD, {.context = context_with(options)}};
  }

  /// Chooses a size from 10, 20 and 30, and calls `work` in each run.
  Outcome choose(const Lattice& on, const Tuning& tuning = {}, bool together = false,
                 const std::function<void()>& work = {}) const {
    Outcome outcome;
    detail::run_tuned(
        detail::InstanceOf(host), *on.context(), together ? "together" : "alone", tuning,
        [] {
          return detail::Parameters{{"size", {10, 20, 30}}};
        },
        [&](const Choice& choice) {
          outcome = {outcome.runs + 1, choice[0]};
          if (work) work();
        },
        together ? &communicator_of(on) : nullptr);
    return outcome;
  }

  /// The key that choose() has in a cache.
  std::string key_in_cache(bool together = false) const {
    const auto file = folder / "keys";
    choose(lattice_with({.tuning_cache = file}), {}, together);
    MPI_Barrier(MPI_COMM_WORLD);
    return entries_in(file).begin()->first;
  }

  const HostSpace host{};
};

TEST_F(Tuner, TriesOnlyOnAKeysFirstUse) {
  const Lattice tuned = lattice_with({});
  const Outcome first = choose(tuned, Tuning().with("depth", 1));
  const double seconds = tuned.context()->tuning_seconds();
  const Outcome second = choose(tuned, Tuning().with("depth", 1));
  EXPECT_GT(first.runs, 3);
  EXPECT_EQ(second.runs, 1);
  EXPECT_EQ(second.last, first.last);
  EXPECT_GT(seconds, 0);
  EXPECT_EQ(tuned.context()->tuning_seconds(), seconds);
  EXPECT_GT(choose(tuned, Tuning().with("depth", 3)).runs, 3);
}

TEST_F(Tuner, AppliesWorkThatAccumulatesOnce) {
  int total = 5;
  EXPECT_GT(
      choose(lattice_with({}), Tuning().restoring(&total, sizeof total), false, [&] { ++total; })
          .runs,
      3);
  EXPECT_EQ(total, 6);
}

TEST_F(Tuner, TakesTheDefaultIfOneRankCannotSaveItsOutput) {
  char output = 0;
  const std::size_t bytes = rank == world_size() - 1 ? std::size_t{1} << 60 : 1;
  const Outcome outcome =
      choose(lattice_with({.tuning_cache = path}), Tuning().restoring(&output, bytes), true);
  EXPECT_EQ(outcome.runs, 1);
  EXPECT_EQ(outcome.last, 10);
  EXPECT_THAT(entries_in(path), testing::IsEmpty());
}

TEST_F(Tuner, AFailedTrialReachesAllRanksAndChangesNothing) {
  const Lattice tuned = lattice_with({});
  int total = 0;
  const auto work = [&] {
    MPI_Barrier(MPI_COMM_WORLD);
    detail::require(++total < 4 || rank != world_size() - 1, "out of luck");
  };
  EXPECT_THAT([&] { choose(tuned, Tuning().restoring(&total, sizeof total), true, work); },
              refuses("out of luck"));
  EXPECT_EQ(total, 0);
  tuned.context()->declare({.flops = 1});
  EXPECT_EQ(tuned.context()->work().flops, 1);
}

TEST_F(Tuner, TakesACachedChoiceWithoutTrials) {
  file_with(detail::tuning_cache_text({{key_in_cache(), {{"size", 30}}}}));
  const Outcome outcome = choose(lattice_with({.tuning_cache = path}));
  EXPECT_EQ(outcome.runs, 1);
  EXPECT_EQ(outcome.last, 30);
}

TEST_F(Tuner, IgnoresForeignStaleCutAndImpossibleEntries) {
  using detail::tuning_cache_text;
  const std::string key = key_in_cache();
  const auto with_other = [&](const std::string& part) {
    std::string other = key;
    return tuning_cache_text({{other.insert(key.find(part) + part.size(), "9"), {{"size", 30}}}});
  };
  const std::string whole = tuning_cache_text({{key, {{"size", 30}}}});
  for (const std::string& text :
       {with_other(" on "), with_other("threads="), with_other("version="),
        whole.substr(0, whole.rfind("30") + 2), tuning_cache_text({{key, {{"size", 4096}}}}),
        tuning_cache_text({{key, {{"rows", 30}}}}),
        tuning_cache_text({{key, {{"size", 30}, {"rows", 2}}}})}) {
    file_with(text);
    EXPECT_GT(choose(lattice_with({.tuning_cache = path})).runs, 3) << text;
    on_first_rank([&] {
      auto entries = entries_in(path);
      EXPECT_THAT(entries[key]["size"], testing::AnyOf(10, 20, 30));
      for (const auto& entry : detail::parse_tuning_cache(text))
        EXPECT_TRUE(entries.contains(entry.first)) << "others may need it";
    });
  }
}

TEST_F(Tuner, WhenOffTakesTheDefaultAndLeavesTheFileAlone) {
  const std::string text = detail::tuning_cache_text({{key_in_cache(), {{"size", 30}}}}) + "cut";
  const Outcome outcome = choose(lattice_with({.tuning = false, .tuning_cache = file_with(text)}));
  EXPECT_EQ(outcome.runs, 1);
  EXPECT_EQ(outcome.last, 10);
  EXPECT_EQ(contents_of(path), text);
  choose(lattice_with({.tuning = false, .tuning_cache = folder / "new"}));
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
}

TEST_F(Tuner, GoesOnIfTheCacheIsLostAndSavesLater) {
  const auto inner = folder / "inner";
  on_first_rank([&] { std::filesystem::create_directory(inner); });
  const Lattice tuned = lattice_with({.tuning_cache = inner / "cache"});
  on_first_rank([&] { std::filesystem::remove_all(inner); });
  choose(tuned, Tuning().with("depth", 1));
  on_first_rank([&] { std::filesystem::create_directory(inner); });
  choose(tuned, Tuning().with("depth", 3));
  on_first_rank([&] { EXPECT_EQ(entries_in(inner / "cache").size(), 2); });
}

TEST_F(Tuner, RanksAgreeWhenTheirCachesDiffer) {
  const std::string key = key_in_cache(true);
  const auto own = folder / std::to_string(rank);
  save(own, detail::tuning_cache_text({{key, {{"size", rank == 0 ? 20 : 30}}}}));
  EXPECT_EQ(choose(lattice_with({.tuning_cache = own}), {}, true).last, 20);

  const bool has_entry = rank == world_size() - 1;
  save(own, detail::tuning_cache_text({{key, {{"size", has_entry ? 30 : 4096}}}}));
  const Outcome outcome = choose(lattice_with({.tuning_cache = own}), {}, true);
  EXPECT_EQ(outcome.runs, 1);
  EXPECT_EQ(outcome.last, 30);
}

TEST_F(Tuner, RanksStayInStepWhileOneTunesWorkOfItsOwn) {
  const Lattice tuned = lattice_with({});
  const Outcome outcome = choose(tuned, {}, true, [&] {
    if (rank == world_size() - 1) choose(tuned);
    MPI_Barrier(MPI_COMM_WORLD);
  });
  EXPECT_GT(outcome.runs, 3);
  EXPECT_NO_THROW(
      communicator_of(tuned).require_same("they", {1.0 * outcome.runs, 1.0 * outcome.last}));
}

TEST_F(Tuner, RanksAgreeWhenOneHasUsedTheKeyOnAnotherLattice) {
  const Lattice tuned = lattice_with({});
  int alone = 0;
  if (rank == 0)
    alone =
        choose(Lattice({6, 6, 6, 6}, MPI_COMM_SELF, {.context = tuned.context()}), {}, true).last;
  MPI_Bcast(&alone, 1, MPI_INT, 0, MPI_COMM_WORLD);
  const Outcome outcome = choose(tuned, {}, true);
  EXPECT_EQ(outcome.runs, 1);
  EXPECT_EQ(outcome.last, alone);
}

TEST_F(Tuner, MustBeOnOrOffOnAllRanks) {
  if (world_size() == 1) GTEST_SKIP();
  EXPECT_THAT([&] { lattice_with({.tuning = rank == 0}); }, refuses("tuning options differ"));
}

TEST(TeamLimits, OfferTheTeamSizesThatDivideTheBounds) {
  using testing::ElementsAre;
  EXPECT_THAT((detail::TeamLimits{384, 384}.parameters()[1].candidates),
              ElementsAre(128, 64, 96, 192, 384));
  EXPECT_THAT((detail::TeamLimits{640, 512}.parameters()[0].candidates), ElementsAre(640, 512));
}

}  // namespace
}  // namespace quarkos::test
