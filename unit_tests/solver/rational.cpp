#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <quarkos/base/error.hpp>
#include <quarkos/solver/rational.hpp>
#include <string>
#include <utility>
#include <vector>

namespace quarkos::test::rational_tests {
namespace {

using Factors = std::vector<MassPower>;
using testing::DoubleEq;
using testing::ElementsAre;

constexpr FitRange spectrum{0, 26};
constexpr long double pi = std::numbers::pi_v<long double>;

Factors to_the(double exponent, Factors factors) {
  for (MassPower& factor : factors) factor.power *= exponent;
  return factors;
}

auto error_with(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

/// The relative error on a grid that is dense at both ends and even in ln(x + 4m²) between them.
struct Scan {
  std::vector<long double> errors;
  long double largest = 0;
  /// How far the scan's own rounding can move an error.
  long double rounding = 0;

  Scan(const Rational& r, const Factors& factors, FitRange range) {
    constexpr int steps = 3000;
    long double gap = std::numeric_limits<long double>::max();
    for (const auto& [mass, power] : factors)
      gap = std::min(gap, range.lowest + 4.0L * mass * mass);
    const long double span = std::log1p((range.highest - range.lowest) / gap);
    for (int i = 0; i <= steps; ++i) {
      const long double x =
          range.lowest + gap * std::expm1(span * (1 - std::cos(pi * i / steps)) / 2);
      long double f = 1;
      for (const auto& [mass, power] : factors) f *= std::pow(x + 4.0L * mass * mass, power);
      long double sum = r.constant;
      long double sizes = std::abs(sum);
      for (std::size_t k = 0; k < r.poles.size(); ++k) {
        sum += r.residues[k] / (x + r.poles[k]);
        sizes += std::abs(r.residues[k] / (x + r.poles[k]));
      }
      errors.push_back(sum / f - 1);
      largest = std::max(largest, std::abs(errors.back()));
      rounding = std::max(rounding, 16 * std::numeric_limits<long double>::epsilon() * sizes / f);
    }
  }

  /// How often the error reaches `level` with alternating signs.
  int swings(long double level) const {
    int count = 0;
    long double last = 0;
    for (const long double error : errors)
      if (std::abs(error) >= level && error * last <= 0) {
        ++count;
        last = error;
      }
    return count;
  }
};

Scan expect_true_error(const Rational& r, const Factors& factors, FitRange range) {
  Scan scan(r, factors, range);
  EXPECT_LE(scan.largest, r.error * (1 + 1e-6) + scan.rounding);
  EXPECT_GE(scan.largest, r.error * (1 - 1e-3) - scan.rounding);
  EXPECT_EQ(r.residues.size(), r.poles.size());
  EXPECT_TRUE(std::is_sorted(r.poles.begin(), r.poles.end()));
  return scan;
}

/// By de la Vallée Poussin, 2n + 2 swings to a level prove that no fit of order n stays below it.
Rational expect_best(const Factors& factors, FitRange range, int order) {
  SCOPED_TRACE(testing::Message() << "order " << order << ", first mass " << factors[0].mass
                                  << " and power " << factors[0].power);
  Rational r = fit_rational(factors, range, order);
  EXPECT_EQ(std::ssize(r.poles), order);
  EXPECT_GE(expect_true_error(r, factors, range).swings(r.error / 1.01), 2 * order + 2);
  return r;
}

TEST(Rational, HasTheErrorsOfMilcsFits) {
  const Factors light{{0.0102, 0.5}, {0.0509, 0.25}, {0.2, -0.75}};
  const auto error = [](const Factors& factors, int order) {
    return expect_best(factors, {1e-15, 90}, order).error;
  };
  EXPECT_NEAR(error(to_the(-1, light), 9), 1.6e-9, 0.05e-9);
  EXPECT_NEAR(error({{0.2, -0.25}}, 7), 2.4e-7, 0.05e-7);
  EXPECT_NEAR(error({{0.635, -0.25}}, 7), 9.8e-10, 0.05e-10);
  for (const double half : {0.5, -0.5}) {
    EXPECT_NEAR(error(to_the(half, light), 11), 1.6e-11, 0.05e-11);
    EXPECT_NEAR(error({{0.2, half / 4}}, 9), 1.7e-9, 0.05e-9);
    EXPECT_NEAR(error({{0.635, half / 4}}, 9), 1.6e-12, 0.05e-12);
  }
}

/// Zolotarev's least error for x^(−1/2) on [k², 1] is (1 − λ) / (1 + λ), where the nome of the
/// modulus λ is the (2n + 1)-th root of k's. That is (θ₃² − θ₄²) / (θ₃² + θ₄²) at the dual nome.
long double zolotarev_error(long double k, int order) {
  const auto mean = [](long double b) {
    long double a = 1;
    for (int i = 0; i < 20; ++i) b = std::sqrt(b * std::exchange(a, (a + b) / 2));
    return a;
  };
  const long double nome = std::exp(-pi * (2 * order + 1) * mean(k) / mean(std::sqrt(1 - k * k)));
  long double even = 1;
  long double odd = 0;
  for (int j = 1; j < 20; ++j) (j % 2 == 0 ? even : odd) += 2 * std::pow(nome, j * j);
  return 2 * even * odd / (even * even + odd * odd);
}

TEST(Rational, HasZolotarevsErrorForTheInverseSquareRoot) {
  for (const auto& [k, order] : {std::pair{0.5, 1}, {0.1, 6}, {1e-3, 12}, {1e-4, 28}, {1e-12, 48}})
    EXPECT_NEAR(fit_rational({{0, -0.5}}, {k * k, 1}, order).error / zolotarev_error(k, order), 1,
                1e-3)
        << order;
}

TEST(Rational, IsBestForLightQuarks) {
  for (const double power : {-0.75, -0.25, 0.125, 0.5}) expect_best({{0.001, power}}, spectrum, 12);
  expect_best({{0.001, -0.5}, {0.05, -0.25}, {0.2, 0.75}}, {1e-15, 90}, 12);
}

TEST(Rational, IsBestForLargePowersAndMixedSigns) {
  expect_best({{0.1, -1.5}}, spectrum, 8);
  // A growth faster than x takes a pole beyond the range.
  EXPECT_LT(expect_best({{0.1, 1.5}}, spectrum, 6).poles.front(), -spectrum.highest);
  // This one has a turning point, and its order 4 is hardly better than its order 3.
  const Factors turning{
      {0.00055, 0.125}, {0.00083, 0.125}, {0.0127, -0.5}, {4.3, 0.125}, {42, 0.125}};
  for (int order = 1; order <= 5; ++order) expect_best(turning, spectrum, order);
  // Here the first search for order 4 stalls far from the best.
  expect_best({{0.0003445, -0.25}, {0.018037, -0.5}, {0.072963, 1}, {309.1, -0.25}}, spectrum, 4);
}

TEST(Rational, TakesTheFewestPolesThatReachAnError) {
  for (const Factors& f : {Factors{{0.01, 0.75}},
                           {{0.002, 0.5}, {0.05, -0.5}},
                           {{0.01, 0.5}, {0.0100001, -0.5}},
                           {{0.01, 0.5}, {0.05, 0.25}, {0.6, 0.25}, {0.2, -1}}})
    for (const auto& [exponent, error] : {std::pair{0.5, 1e-12}, {-1, 1e-12}, {-1, 1e-6}}) {
      const Factors factors = to_the(exponent, f);
      const Rational r = fit_rational_within(factors, spectrum, error);
      EXPECT_LE(r.error, error);
      expect_true_error(r, factors, spectrum);
      if (const int fewer = static_cast<int>(r.poles.size()) - 1; fewer > 0) {
        EXPECT_GT(fit_rational(factors, spectrum, fewer).error, error);
      }
    }
}

TEST(Rational, ReachesAnErrorAlthoughItsTermsCancel) {
  const Factors root{{1e-4, 0.5}};
  const Rational r = fit_rational_within(root, spectrum, 1e-12);
  EXPECT_LE(r.error, 1e-12);
  expect_true_error(r, root, spectrum);
  EXPECT_NEAR(r(0) / 2e-4, 1, 1e-12);
}

TEST(Rational, HasNoMorePolesThanDoublesCanUse) {
  EXPECT_TRUE(fit_rational_within({{1000, -0.25}}, spectrum, 1e-5).poles.empty());
  EXPECT_EQ(fit_rational_within({{1000, -0.25}}, spectrum, 1e-12).poles.size(), 1U);
  const Rational narrow = fit_rational({{0, -0.5}}, {1, 1.001}, 40);
  EXPECT_EQ(narrow.poles.size(), 2U);
  EXPECT_LT(narrow.error, 2e-16);
  expect_true_error(narrow, {{0, -0.5}}, {1, 1.001});
}

TEST(Rational, KeepsRationalFunctionsExact) {
  const Rational inverse = fit_rational({{0.25, -0.5}, {-0.25, -0.5}}, spectrum, 9);
  EXPECT_EQ(inverse.constant, 0);
  EXPECT_THAT(inverse.residues, ElementsAre(1));
  EXPECT_THAT(inverse.poles, ElementsAre(0.25));
  EXPECT_LT(inverse.error, 1e-17);

  const Rational ratio = fit_rational_within({{0.2, 1}, {0.01, -1}}, spectrum, 1e-3);
  EXPECT_EQ(ratio.constant, 1);
  EXPECT_THAT(ratio.residues, ElementsAre(DoubleEq(0.1596)));
  EXPECT_THAT(ratio.poles, ElementsAre(DoubleEq(0.0004)));

  const Rational one = fit_rational({{0.1, 0}, {0.3, 0.5}, {0.3, -0.5}}, spectrum, 3);
  EXPECT_EQ(one.constant, 1);
  EXPECT_TRUE(one.poles.empty());
  EXPECT_EQ(one.error, 0);

  expect_best({{0.1, -1}, {0.2, 1}, {0.3, -1}, {0.4, 1}}, spectrum, 1);
}

TEST(Rational, DoesNotDependOnTheOrderOrSignOfTheMasses) {
  const Rational a = fit_rational({{0.01, -0.5}, {0.2, 0.25}}, spectrum, 7);
  const Rational b = fit_rational({{-0.2, 0.25}, {0.01, -0.25}, {-0.01, -0.25}}, spectrum, 7);
  EXPECT_EQ(a.constant, b.constant);
  EXPECT_EQ(a.residues, b.residues);
  EXPECT_EQ(a.poles, b.poles);
}

TEST(Rational, RefusesWhatPartialFractionsCannotHold) {
  for (const double power : {1.0, -2.0, 2.5})
    EXPECT_THAT(
        [&] {
          fit_rational({{0.1, power}}, spectrum, 6);
        },
        error_with("fit_rational: at order 6 the best fit has no real, simple"));
  EXPECT_THAT(
      [] {
        fit_rational_within({{1, 0.5}}, spectrum, 1e-20);
      },
      error_with("reaches the error 1e-20; the least is "));
}

TEST(Rational, RefusesBadArguments) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Factors good{{0.1, 0.5}};
  const auto fitting = [](const Factors& factors, FitRange range, int order = 4) {
    return [=] { fit_rational(factors, range, order); };
  };
  EXPECT_THAT(fitting({}, spectrum), error_with("fit_rational: there are 0 factors"));
  EXPECT_THAT(fitting(Factors(65, good[0]), spectrum), error_with("65 factors"));
  for (const FitRange range : {FitRange{-1, 1}, {1, 1}, {2, 1}, {nan, 1}, {0, nan}, {0, infinity}})
    EXPECT_THAT(fitting(good, range), error_with("the range is"));
  for (const MassPower factor : {MassPower{nan, 1}, {infinity, 1}, {1, nan}, {1, -infinity}})
    EXPECT_THAT(fitting({factor}, spectrum), error_with("give finite numbers"));
  EXPECT_THAT(fitting({{0, 0.5}}, spectrum), error_with("vanishes at x = 0"));
  EXPECT_THAT(fitting({{0.1, 1e300}}, spectrum), error_with("give smaller powers"));
  for (const int order : {0, -1, max_rational_order + 1})
    EXPECT_THAT(fitting(good, spectrum, order), error_with("the order is"));
  for (const double error : {0.0, -1e-3, 1.0, nan})
    EXPECT_THAT([&] { fit_rational_within(good, spectrum, error); },
                error_with("fit_rational_within: the error is"));
}

}  // namespace
}  // namespace quarkos::test::rational_tests
