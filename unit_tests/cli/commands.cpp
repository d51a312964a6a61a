#include <cmath>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

using testing::HasSubstr;

TEST_F(Program, HelpIsPrintedOnce) {
  const std::string help = succeed("force --help", {2}).out;
  EXPECT_THAT(help, HasSubstr("--naik-epsilons"));
  EXPECT_EQ(help.find("Usage"), help.rfind("Usage"));
}

TEST_F(Program, VersionNamesTheBackEndAndMpiOnce) {
  EXPECT_THAT(succeed("--version", {2}).out,
              testing::MatchesRegex("quarkos [0-9.]+\nKokkos [0-9.]+, back end [A-Z][^\n]+\n"
                                    "MPI [0-9.]+, [^\n]+\n"));
}

TEST_F(Program, ExtentsAndGridsAreTakenAsPeopleTypeThem) {
  for (const std::string typed :
       {"'2, 2, 2, 4' --grid 1^4", "'2 X 2 x 2 x 4'", "'2 2  2 4'", "2^3×4"}) {
    EXPECT_EQ(succeed("force --json --no-tuning --lattice " + typed).json("extents"), "[2,2,2,4]");
  }
}

TEST_F(Program, InfoMeasuresTheLinksAsStored) {
  for (plain::Matrix& link : links.values) link = 0.5 * link;
  save(folder / "my lättice", milc_file(links, std::endian::big));
  const Outcome info = succeed("info 'my lättice' --json --grid 1x3x1x1", {3});
  EXPECT_EQ(info.json("format"), R"("milc")");
  EXPECT_EQ(info.json("extents"), "[6,6,6,6]");
  EXPECT_EQ(info.json("checksum"), R"("ok")");
  EXPECT_NEAR((info.number("plaquette_spatial") + info.number("plaquette_temporal")) / 2,
              plaquette_of(rounded_to_float(links)), 1e-14);
  EXPECT_NEAR(info.number("distance_from_su3"), std::sqrt(3) / 2, 1e-6);
  EXPECT_THAT(succeed("info links.npy --precision single").out,
              testing::ContainsRegex("checksum +none\n"));
}

TEST_F(Program, ConvertIsExactThroughEveryFormat) {
  EXPECT_EQ(succeed("convert links.npy a --format nersc --json", {2}).json("file_precision"),
            R"("double")");
  succeed("convert a a --format ildg", {3});
  succeed("convert a b --format scidac");
  succeed("convert b c --format npy", {4});
  EXPECT_TRUE(contents_of(folder / "c") == npy_file(links));
  succeed("convert b d --format milc", {2});
  EXPECT_TRUE(contents_of(folder / "d") == milc_file(links, std::endian::little));
  succeed("convert b e --format nersc --precision single");
  EXPECT_TRUE(contents_of(folder / "e").ends_with(payload_of(links, {4})));
}

TEST_F(Program, CheckPassesInBothPrecisionsWhateverTheFilter) {
  const Outcome wide = succeed("force --lattice 4x6x2x8 --check --filter 0.9 --json", {2});
  EXPECT_GT(wide.number("filtered_links"), 0);
  EXPECT_LT(wide.number("check_mismatch"), 1e-8);
  EXPECT_GT(wide.number("seconds_links"), 0);
  EXPECT_GT(wide.number("seconds_force"), 0);
  const Outcome narrow = succeed(
      "force links.npy --residues -0.5,2 --naik-epsilons -0.2,-.1 --check --precision single "
      "--json",
      {1, 2});
  EXPECT_EQ(narrow.json("vectors"), "2");
  EXPECT_LT(narrow.number("check_mismatch"), 1e-5);
}

TEST_F(Program, CheckFailsWhenTheForceIsWrong) {
  // In single precision these residues cancel, and the force on two equal vectors is lost.
  const std::string vector = payload_of(plain::random_vectors({4, 4, 4, 4}, 1, 1), {});
  save(folder / "twice.npy", npy_file(">c16", "2, 4, 4, 4, 4, 3", vector + vector));
  expect_refusal(
      "force --lattice 4,4,4,4 --vectors twice.npy --residues 16777217,-16777216 --precision "
      "single "
      "--check --out force.npy",
      "the check failed", 2);
}

TEST_F(Program, CheckDoesNotPassAZeroForce) {
  expect_refusal("force --lattice 2,2,2,2 --residues 0 --check", "nothing to compare", 2);
}

TEST_F(Program, OutputsHaveTheSameBitsOnAnyRanksAndThreads) {
  const auto outputs = [&](const Launch& launch) {
    succeed("force --lattice 6,6,6,6 --out force", launch);
    succeed("smear links.npy --naik-epsilon -0.2 --v v --w w --fat fat --long long", launch);
    std::string bytes;
    for (const char* name : {"force", "v", "w", "fat", "long"}) {
      bytes += contents_of(folder / name);
      std::filesystem::remove(folder / name);
    }
    return bytes;
  };
  const std::string expected = outputs({});
  EXPECT_EQ(expected.size(), 5 * npy_file(links).size());
  for (const Launch& launch : {Launch{1, 3}, Launch{2, 2}, Launch{3}, Launch{16}}) {
    EXPECT_TRUE(outputs(launch) == expected) << launch.ranks << " ranks of " << launch.threads;
  }
}

TEST_F(Program, TheSeedChoosesTheField) {
  EXPECT_NE(succeed("force --lattice 2,2,2,2 --json").json("force_norm"),
            succeed("force --lattice 2,2,2,2 --json --seed 7").json("force_norm"));
}

TEST_F(Program, NeighbouringSeedsShareNoVector) {
  const auto norm = [&](const std::string& options) {
    return succeed("force links.npy --json --no-tuning --naik-epsilons 0,0 " + options)
        .json("force_norm");
  };
  EXPECT_NE(norm("--seed 1 --residues 0.0,1"), norm("--seed 2 --residues 1.0,0"));
  EXPECT_NE(norm("--seed 1 --residues 0.0,1"), norm("--seed 1 --residues 1.0,0"));
}

class Reference : public Program {
 protected:
  void SetUp() override {
    if (!link_data({"gauge", "reference"})) GTEST_SKIP() << "set QUARKOS_DATA_DIR";
  }

  double error_of(const char* name, const std::string& reference) const {
    return npy_distance(folder / name, folder / "reference" / (reference + ".npy"));
  }

  const std::string force =
      "force gauge/lat.sample.l4448 --vectors reference/vectors.npy --residues 0.7,-0.3,1.1 "
      "--naik-epsilons 0,0,-0.2 --out force --json";
};

TEST_F(Reference, SmearedLinksMatch) {
  succeed("smear gauge/lat.sample.l4448 --v v --w w --fat fat --long long --grid 2,1,1,2", {4});
  for (const char* name : {"v", "w", "fat", "long"}) EXPECT_LT(error_of(name, name), 1e-12) << name;
  succeed("smear gauge/lat.sample.l4448.scidac --naik-epsilon -0.2 --fat fat --long long");
  EXPECT_LT(error_of("fat", "fat_eps"), 1e-12);
  EXPECT_LT(error_of("long", "long_eps"), 1e-12);
}

TEST_F(Reference, DslashAndSolutionMatch) {
  // The first of the three vectors, and the solution with a leading axis.
  constexpr std::size_t bytes = std::size_t{512} * 3 * 16;
  const auto array_in = [&](const char* name, int arrays) {
    const std::string file = contents_of(folder / "reference" / name);
    return file.substr(file.size() - arrays * bytes, bytes);
  };
  save(folder / "source", npy_file("<c16", "8, 4, 4, 4, 3", array_in("vectors.npy", 3)));
  save(folder / "solution", npy_file("<c16", "1, 8, 4, 4, 4, 3", array_in("solve.npy", 1)));
  succeed("apply gauge/lat.sample.l4448 --operator hisq --naik-epsilon -0.2 --in source --out out",
          {4});
  EXPECT_LT(error_of("out", "dslash_eps"), 1e-13);
  succeed("solve gauge/lat.sample.l4448 --masses 0.05 --source source --out out", {2});
  EXPECT_LT(npy_distance(folder / "out", folder / "solution"), 1e-10);
}

TEST_F(Reference, ForceMatches) {
  for (const int ranks : {1, 2, 4}) {
    EXPECT_EQ(succeed(force, {ranks}).json("filtered_links"), "0");
    EXPECT_LT(error_of("force", "force"), 1e-12) << ranks;
  }
  EXPECT_EQ(succeed(force + " --filter 0.2 --check", {2}).json("filtered_links"), "363");
  EXPECT_LT(error_of("force", "force_filtered"), 1e-12);
  succeed(force + " --precision single", {2});
  EXPECT_LT(error_of("force", "force"), 2e-5);
}

}  // namespace
}  // namespace quarkos::test
