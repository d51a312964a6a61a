// The apply and solve commands.

#include "cli/program.hpp"
#include "support/plain_wilson.hpp"

namespace quarkos::test {
namespace {

using testing::HasSubstr;

constexpr Encoding complex128{8, std::endian::little};

/// With a leading axis.
std::string spinor_file(const plain::Spinors& spinors) {
  plain::Vectors spins({4 * 6, 6, 6, 6 * spinors.components}, 1);
  auto next = spins.values.begin();
  for (int c = 0; c < spinors.components; ++c) {
    for (const plain::Site& x : plain::all_sites(spinors.extents)) {
      for (int spin = 0; spin < 4; ++spin) {
        *next++ = {{spinors(x, c)(spin, 0), spinors(x, c)(spin, 1), spinors(x, c)(spin, 2)}};
      }
    }
  }
  return npy_file("<c16", std::to_string(spinors.components) + ", 6, 6, 6, 6, 4, 3",
                  payload_of(spins, complex128));
}

class Operators : public Program {
 protected:
  Operators() {
    save(folder / "psi", spinor_file(psi));
    save(folder / "vector", npy_file("<c16", "6, 6, 6, 6, 3", payload_of(vector, complex128)));
    for (const plain::Site& x : plain::all_sites(links.extents)) {
      if (x[3] == 5) links(x, 3) = -1.0 * links(x, 3);
    }
  }

  double error_from(const plain::Spinors& expected) const {
    save(folder / "expected", spinor_file(expected));
    return npy_distance(folder / "out", folder / "expected");
  }

  plain::Spinors psi = plain::random_spinors(links.extents, 2, 1);
  plain::Vectors vector = plain::random_vectors(links.extents, 1, 2);
};

TEST_F(Operators, ApplyEqualsThePlainSums) {
  const std::string apply = "apply links.npy --in psi --out out --kappa 0.2 --operator ";
  succeed(apply + "wilson --dagger --transport peer", {2});
  EXPECT_LT(error_from(added(psi, -0.2, wilson_hop(links, psi, true))), 1e-13);
  succeed(apply + "twisted --mu -0.5 --precision single");
  EXPECT_LT(error_from(added(twisted(psi, 1, -0.2), -0.2, wilson_hop(links, psi))), 2e-6);
  succeed(apply + "doublet --mu 1 --epsilon 0.25 --precision half", {2});
  EXPECT_LT(error_from(added(twisted(psi, 1, 0.4, -0.1, true), -0.2, wilson_hop(links, psi))),
            3e-4);
  EXPECT_EQ(succeed(apply + "domain-wall --mass 0.3 --json", {3}).json("components"), "2");
  EXPECT_LT(error_from(added(psi, -0.2, added(fifth_hop(psi, 0.3), 1, wilson_hop(links, psi)))),
            1e-13);
}

TEST_F(Operators, SolveHasTheSameBitsOnAnyRanksAndThreads) {
  const std::string solve =
      "solve links.npy --masses 0.4,0.2 --source vector --naik-epsilon -0.1 --json --out ";
  const Outcome one = succeed(solve + "one");
  EXPECT_LT(one.number("residual"), 1e-12);
  EXPECT_THAT(contents_of(folder / "one").substr(0, 128), HasSubstr("(2, 6, 6, 6, 6, 3)"));
  EXPECT_EQ(succeed(solve + "many", {2, 2}).json("iterations"), one.json("iterations"));
  EXPECT_TRUE(contents_of(folder / "many") == contents_of(folder / "one"));
}

TEST_F(Operators, SolveTakesSeveralSourcesInAnyIteration) {
  const std::array sources{vector, added(vector, -1, vector),
                           plain::random_vectors(links.extents, 1, 3)};
  const std::string solve = "solve links.npy --masses 0.4,0.2 --json --source ";
  std::string stacked;
  std::string solutions;
  for (const plain::Vectors& source : sources) {
    stacked += payload_of(source, complex128);
    save(folder / "one", npy_file("<c16", "6, 6, 6, 6, 3", payload_of(source, complex128)));
    succeed(solve + "one --out alone --iterate-in double");
    solutions += contents_of(folder / "alone").substr(128);
  }
  save(folder / "three", npy_file("<c16", "3, 6, 6, 6, 6, 3", stacked));
  save(folder / "expected", npy_file("<c16", "3, 2, 6, 6, 6, 6, 3", solutions));
  const std::string together = solve + "three --out out --iterate-in ";
  for (const std::string precision : {"double", "single", "half"}) {
    const Outcome outcome = succeed(together + precision, {2});
    EXPECT_LE(outcome.number("residual"), 1e-12);
    EXPECT_EQ(outcome.json("sources"), "3");
    EXPECT_THAT(outcome.json("iterate_in"), HasSubstr(precision));
    EXPECT_THAT(contents_of(folder / "out").substr(0, 128), HasSubstr("(3, 2, 6, 6, 6, 6, 3)"));
    EXPECT_LT(npy_distance(folder / "out", folder / "expected"), 1e-10) << precision;
  }
  expect_refusal(together + "float", "double, single or half");
  expect_refusal(together + "double --precision single", "is above");
  save(folder / "pair",
       npy_file("<c16", "2, 6, 6, 6, 6, 3",
                payload_of(vector, complex128) + payload_of(on_parity(vector, 1), complex128)));
  expect_refusal(solve + "pair --out out", "source 1 of \"pair\" lives on odd sites only", 2);
}

TEST_F(Operators, ForceRefusesAVectorOnOneParity) {
  succeed("solve links.npy --masses 0.5 --source vector --out solution");
  expect_refusal("force links.npy --vectors solution --residues 1 --check --grid 2,1,1,1",
                 "even sites only", 2);
  save(folder / "pair",
       npy_file("<c16", "2, 6, 6, 6, 6, 3",
                payload_of(vector, complex128) + payload_of(on_parity(vector, 1), complex128)));
  expect_refusal("force links.npy --vectors pair --residues 0,1",
                 "vector 1 of \"pair\" lives on odd sites only", 3);
}

TEST_F(Operators, BadInputIsRefused) {
  const std::string apply = "apply links.npy --out out --operator ";
  expect_refusal(apply + "clover --in psi", "is not hisq, wilson");
  expect_refusal(apply + "wilson --in psi --mu 0.1", "has no such parameter");
  expect_refusal(apply + "wilson --in vector", "a spinor needs", 2);
  expect_refusal(apply + "hisq --in psi", "a vector needs");
  save(folder / "three", spinor_file(plain::random_spinors(links.extents, 3, 1)));
  expect_refusal(apply + "doublet --in three", "a doublet needs", 2);

  const std::string solve = "solve links.npy --out out --masses 0.1 --source ";
  expect_refusal(solve + "vector --max-iterations 3", "after 3 iterations", 2);
  expect_refusal(solve + "vector --tolerance 0", "must be positive");
  save(folder / "odd",
       npy_file("<c16", "6, 6, 6, 6, 3", payload_of(on_parity(vector, 1), complex128)));
  expect_refusal(solve + "odd", "odd sites only", 2);
  vector.values[0].entries[0] = NAN;
  save(folder / "nan", npy_file("<c16", "6, 6, 6, 6, 3", payload_of(vector, complex128)));
  expect_refusal(solve + "nan", "NaN", 2);
}

}  // namespace
}  // namespace quarkos::test
