#include <cmath>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

using BadInput = Program;

TEST_F(BadInput, Files) {
  expect_refusal("info missing", "No such file", 3);
  std::string milc = milc_file(links, std::endian::little);
  save(folder / "cut", milc.substr(0, milc.size() - 1));
  expect_refusal("smear cut --v v", "has 373343 bytes", 2);
  milc.back() ^= 1;
  save(folder / "corrupt", milc);
  expect_refusal("force corrupt --out force", "checksum", 4);
  save(folder / "text", "hello");
  expect_refusal("convert text out --format npy", "unknown format");
}

TEST_F(BadInput, Links) {
  links.values.back()(2, 2) = NAN;
  save(folder / "nan.npy", npy_file(links));
  expect_refusal("info nan.npy", "NaN", 2);
  expect_refusal("force nan.npy --out force", "NaN", 3);
  links.values.back() = {};
  save(folder / "zero.npy", npy_file(links));
  expect_refusal("smear zero.npy --w w", "not a gauge field", 2);
  links.values.back() = -1.0 * plain::unit_matrix();
  save(folder / "phased.npy", npy_file(links));
  expect_refusal("force phased.npy", "1 links are further than 0.001 from SU(3)", 2);
}

TEST_F(BadInput, Vectors) {
  save(folder / "one.npy", npy_file(">c16", "1, 2, 2, 2, 2, 3",
                                    payload_of(plain::random_vectors({2, 2, 2, 2}, 1, 1), {})));
  expect_refusal("force links.npy --vectors links.npy --residues 1", "shape", 2);
  expect_refusal("force links.npy --vectors one.npy --residues 1", "extents 2,2,2,2", 2);
  expect_refusal("force --lattice 2,2,2,2 --vectors one.npy --residues 1,2", "2 residues");
}

TEST_F(BadInput, Grids) {
  expect_refusal("info links.npy --grid 1,1,1,4", "does not divide", 4);
  expect_refusal("info links.npy --grid 2,1,1,1", "needs 2 ranks");
  expect_refusal("force --lattice 4,4,4,4", "no grid of 3 ranks", 3);
  expect_refusal("force --lattice 4,4,4,5", "even");
}

TEST_F(BadInput, LatticesPastTheLimits) {
  expect_refusal("force --lattice 2,2,2,32768", "limit of 16384", 2);
  expect_refusal("force --lattice 512^4", "limit on a rank", 2);
}

TEST_F(BadInput, Options) {
  expect_refusal("force --lattice 4^32", "four whole numbers");
  expect_refusal("", "command is required", 2);
  expect_refusal("force --lattice 4x4x4", "four whole numbers");
  expect_refusal("force links.npy --lattice 4,4,4,4", "4,4,4,4");
  expect_refusal("force --residues 1,nan", "finite numbers");
  expect_refusal("force --residues 1,2 --naik-epsilons 0", "2 residues");
  expect_refusal("force --lattice 2,2,2,2 --filter -1", "filter");
  expect_refusal("smear links.npy --fat --json", "--fat");
  expect_refusal("info links.npy --kokkos-num-threads 2", "--kokkos-num-threads=VALUE");
  expect_refusal("info links.npy --precision half", "double or single");
  expect_refusal("convert links.npy out --format milc --precision double", "single precision only",
                 2);
}

TEST_F(BadInput, DecimalCommas) {
  const std::string solve = "solve links.npy --source b --out x --masses ";
  expect_refusal(solve + "0,012,0,06", "0,012 may have a decimal comma", 2);
  expect_refusal(solve + "0.1,0,5", "0.5 for one, or 0.0,5 for two");
  expect_refusal(solve + "1,5", "1.5 for one, or 1.0,5 for two");
  expect_refusal(solve + "'0.1;0.2'", "with commas between");
  expect_refusal("gauge-force links.npy --beta 6 --weights=1,-0,025", "-0.025 for one");
  expect_refusal("gauge-force links.npy --beta 6,7", "decimal comma");
  expect_refusal("force --residues 0,7", "decimal comma");
  expect_refusal("force --residues 1,2 --naik-epsilons -0,2", "decimal comma");
  succeed("gauge-force links.npy --beta 6 --weights 0,1,0 --no-tuning");
}

TEST_F(BadInput, NumbersThatAskForAnotherProblem) {
  const std::string solve = "solve links.npy --source b --out x --masses 0.1 ";
  expect_refusal(solve + "--tolerance 1e12", "a zero solution", 2);
  expect_refusal(solve + "--tolerance 1", "a zero solution");
  expect_refusal(solve + "--max-iterations 10,000", "digits alone");
  expect_refusal("force --filter 5e5", "below 1");
}

TEST_F(BadInput, AJobThatCannotFitIsRefusedWithItsTotal) {
  std::string residues = "1.0";
  for (int i = 1; i < 4000; ++i) residues += ",1";
  expect_refusal("force --lattice 128^3x256 --residues " + residues, " TB of memory, ", 2);
}

}  // namespace
}  // namespace quarkos::test
