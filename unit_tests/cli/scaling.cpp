// An input times a power of two gives the same digits, however small or large it is.

#include <cmath>
#include <cstring>
#include <sstream>

#include "cli/program.hpp"

namespace quarkos::test {
namespace {

using Reals = std::vector<double>;

Reals scaled(Reals reals, int exponent) {
  for (double& real : reals) real = std::ldexp(real, exponent);
  return reals;
}

Reals operator+(Reals first, const Reals& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string power_of_two(int exponent) {
  std::ostringstream text;
  text.precision(17);
  text << std::scientific << std::ldexp(1, exponent);
  return text.str();
}

class Scaling : public Program {
 protected:
  static constexpr std::size_t header_bytes = 128;

  /// Its even and its odd sites times these powers of two.
  Reals vector(unsigned seed, int even = 0, int odd = 0) const {
    const plain::Vectors field = plain::random_vectors(links.extents, 1, seed);
    Reals reals;
    for (const plain::Site& x : plain::all_sites(links.extents)) {
      const int exponent = plain::parity_sign(x) > 0 ? even : odd;
      for (const plain::Number z : field(x).entries) {
        reals.insert(reals.end(), {std::ldexp(z.real(), exponent), std::ldexp(z.imag(), exponent)});
      }
    }
    return reals;
  }

  void put(const std::string& shape, const Reals& reals) const {
    std::string bytes(reals.size() * sizeof(double), '\0');
    std::memcpy(bytes.data(), reals.data(), bytes.size());
    save(folder / "in", npy_file("<c16", shape, bytes));
  }

  Reals result_of(const std::string& command, int ranks = 1) {
    outcome = succeed(command + " --out out --no-tuning --json", {ranks});
    const std::string bytes = contents_of(folder / "out").substr(header_bytes);
    Reals reals(bytes.size() / sizeof(double));
    std::memcpy(reals.data(), bytes.data(), bytes.size());
    return reals;
  }

  Outcome outcome;
};

TEST_F(Scaling, OfTheForcesVectorsAndResidues) {
  for (const std::string precision : {"single", "double"}) {
    const std::string force =
        "force links.npy --vectors in --check --precision " + precision + " --residues ";
    put("2, 6, 6, 6, 6, 3", vector(1) + vector(2));
    const Reals plain = result_of(force + "1,-0.25");
    const double norm = outcome.number("force_norm");
    const double derivative = outcome.number("check_from_force");
    put("2, 6, 6, 6, 6, 3", vector(1, -700, -700) + vector(2, 300, -1000));
    EXPECT_TRUE(result_of(force + power_of_two(600) + ",-" + power_of_two(-102), 2) ==
                scaled(plain, -800));
    EXPECT_EQ(outcome.number("force_norm"), std::ldexp(norm, -800));
    EXPECT_EQ(outcome.number("check_from_force"), std::ldexp(derivative, -800));
  }
}

TEST_F(Scaling, OfEachSourceOfAnOperator) {
  const auto spinor = [&](int exponent) {
    return scaled(vector(1) + vector(2) + vector(3) + vector(4), exponent);
  };
  const std::string wilson = "apply links.npy --operator wilson --in in --precision half";
  put("6, 6, 6, 6, 4, 3", spinor(0));
  const Reals plain = result_of(wilson);
  const double norm = outcome.number("out_norm");
  put("3, 6, 6, 6, 6, 4, 3", spinor(-120) + spinor(900) + spinor(-5000));
  EXPECT_TRUE(result_of(wilson) == scaled(plain, -120) + scaled(plain, 900) + scaled(plain, -5000));
  EXPECT_EQ(outcome.number("out_norm"), std::ldexp(norm, 900));

  const std::string doublet = "apply links.npy --operator doublet --in in --precision single";
  put("2, 6, 6, 6, 6, 4, 3", spinor(0) + spinor(-3));
  const Reals mixed = result_of(doublet);
  put("2, 6, 6, 6, 6, 4, 3", spinor(-700) + spinor(-703));
  EXPECT_TRUE(result_of(doublet, 3) == scaled(mixed, -700));
}

TEST_F(Scaling, OfASource) {
  for (const std::string precision : {"single", "double"}) {
    const std::string solve =
        "solve links.npy --masses 0.5,0.3 --source in --precision " + precision;
    put("6, 6, 6, 6, 3", vector(1));
    const Reals plain = result_of(solve);
    put("6, 6, 6, 6, 3", vector(1, -665, 0));
    EXPECT_TRUE(result_of(solve, 2) == scaled(plain, -665));
  }
}

TEST_F(Scaling, OfBetaAndTheWeights) {
  const std::string force = "gauge-force links.npy --precision single --beta ";
  const Reals plain = result_of(force + "1 --weights 1,-0.125,0");
  const double action = outcome.number("action");
  EXPECT_TRUE(result_of(force + power_of_two(-900) + " --weights " + power_of_two(200) + ",-" +
                        power_of_two(197) + ",0") == scaled(plain, -700));
  EXPECT_EQ(outcome.number("action"), std::ldexp(action, -700));
}

TEST_F(Scaling, ANegligibleTermDropsOutUnlessItIsAllThereIs) {
  const std::string force = "force links.npy --vectors in --precision single --residues ";
  put("2, 6, 6, 6, 6, 3", vector(1, -60, -60) + vector(2));
  EXPECT_TRUE(result_of(force + "1,1") == result_of(force + "0,1"));

  // No hop joins the sites 0,0,0,0 and 1,1,1,0, so the force is that of the small numbers.
  Reals spiked = vector(1, -150, -150);
  spiked[0] = spiked[6 * (1 + 6 + 36)] = 1;
  put("6, 6, 6, 6, 3", spiked);
  expect_refusal(force + "1", "use double");
}

TEST_F(Scaling, WhatDoubleCannotHoldIsRefused) {
  put("6, 6, 6, 6, 3", vector(1, -600, -600));
  expect_refusal("force links.npy --vectors in --residues 1 --out out", "underflows in double", 2);
  put("6, 6, 6, 6, 3", vector(1, -1015, 0));
  expect_refusal("solve links.npy --source in --masses 100.0 --out out", "underflows in double");
  put("6, 6, 6, 6, 3", vector(1, 1023, 1023));
  expect_refusal("apply links.npy --operator hisq --in in --out out", "overflows in double", 3);
}

}  // namespace
}  // namespace quarkos::test
