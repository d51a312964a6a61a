// What outputs may replace, and what a command leaves behind when it cannot finish.

#include <csignal>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Outputs : public Program {
 protected:
  /// Writes `fat` and `long` over old files, and expects no other file afterwards.
  Outcome smear_after(const std::string& prelude, int ranks) const {
    save(folder / "fat", "old");
    save(folder / "long", "old");
    const auto names = names_in(folder);
    Outcome outcome = run("smear links.npy --no-tuning --fat fat --long long",
                          {.ranks = ranks, .prelude = prelude});
    EXPECT_EQ(names_in(folder), names) << prelude;
    return outcome;
  }

  std::vector<bool> replaced() const {
    return {contents_of(folder / "fat") != "old", contents_of(folder / "long") != "old"};
  }
};

TEST_F(Outputs, AGaugeFileIsReplacedOnlyOnRequest) {
  const std::string precious = milc_file(links, std::endian::big).substr(0, 5000);
  save(folder / "cfg", precious);
  fs::create_symlink("cfg", folder / "link");
  for (const char* command :
       {"convert --format ildg links.npy cfg", "smear links.npy --v v --fat link",
        "force --out cfg", "gauge-force links.npy --beta 6 --out cfg",
        "apply links.npy --operator hisq --in in --out cfg",
        "solve links.npy --masses 0.1 --source in --out cfg"}) {
    expect_refusal(command, "--overwrite", 2);
  }
  EXPECT_TRUE(contents_of(folder / "cfg") == precious);
  succeed("convert links.npy cfg --format npy --overwrite");
  EXPECT_TRUE(contents_of(folder / "cfg") == npy_file(links));
  succeed("smear links.npy --fat cfg --no-tuning");
  EXPECT_FALSE(contents_of(folder / "cfg") == npy_file(links));
}

TEST_F(Outputs, EachNeedsAFileOfItsOwn) {
  fs::create_hard_link(folder / "links.npy", folder / "twin");
  fs::create_symlink("out", folder / "dangling");
  fs::create_directory_symlink(".", folder / "here");
  expect_refusal("smear links.npy --v out --w ./out", "two outputs");
  expect_refusal("smear links.npy --v here/out --w dangling", "two outputs", 2);
  expect_refusal("smear links.npy --fat twin --overwrite", "would replace the input");
  expect_refusal("force links.npy --out links.npy", "would replace the input", 2);
  expect_refusal("convert links.npy dangling --format ildg --tuning-cache out", "tuning cache", 2);
}

TEST_F(Outputs, NoneIsWrittenUnlessAllCanBe) {
  expect_refusal("smear links.npy --v v --long missing/long", "missing/long", 2);
  // The long links overflow, and are written last.
  expect_refusal("smear links.npy --v v --long long --naik-epsilon 1e50 --precision single",
                 "long");
}

TEST_F(Outputs, AFileSizeLimitIsAnErrorBeforeTheWork) {
  // 8 MiB, or 16 in some shells, which leaves room for MPI's own files.
  const Outcome outcome =
      run("force --lattice 16^4 --out force", {.ranks = 2, .prelude = "ulimit -f 16384"});
  EXPECT_THAT(outcome.statuses, ElementsAre(1, 1));
  EXPECT_THAT(outcome.errors, HasSubstr("file size limit"));
  EXPECT_THAT(names_in(folder), ElementsAre("links.npy"));
}

TEST_F(Outputs, ASignalDuringTheSecondLeavesBothOldAndNoTemporaryFile) {
  for (const auto& [signal, ranks] : {std::pair{SIGTERM, 1}, {SIGINT, 1}, {SIGTERM, 2}}) {
    EXPECT_THAT(smear_after(interrupt("fsync 2", signal), ranks).statuses, Each(testing::Ne(0)));
    EXPECT_THAT(replaced(), Each(false));
  }
}

TEST_F(Outputs, ASignalBetweenTheRenamesWaitsForBoth) {
  EXPECT_THAT(smear_after(interrupt("rename 2", SIGTERM), 1).statuses, ElementsAre(128 + SIGTERM));
  EXPECT_THAT(replaced(), Each(true));
}

}  // namespace
}  // namespace quarkos::test
