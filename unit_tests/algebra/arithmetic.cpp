// Division by constants, order-independent sums and the colour algebra.

#include <gmock/gmock.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include <quarkos/algebra/detail/shared_sum.hpp>
#include <quarkos/algebra/su3.hpp>
#include <quarkos/base/detail/divisor.hpp>

#include "support/plain.hpp"

namespace quarkos::test {
namespace {

TEST(Divisor, AgreesWithTheDivisionOperator) {
  std::mt19937 generator(1);
  std::uniform_int_distribution<int> any(1, INT_MAX);
  std::vector<int> divisors{INT_MAX};
  for (int d = 1; d <= 1000; ++d) divisors.insert(divisors.end(), {d, any(generator)});
  for (int bit = 10; bit <= 30; ++bit) {
    divisors.insert(divisors.end(), {(1 << bit) - 1, 1 << bit, (1 << bit) + 1});
  }
  for (const int d : divisors) {
    const detail::Divisor divisor(d);
    // A reciprocal that is too coarse fails first just below the largest multiple.
    const int largest_multiple = INT_MAX / d * d;
    for (const int n :
         {0, d - 1, d, largest_multiple - 1, largest_multiple, INT_MAX, any(generator)}) {
      ASSERT_EQ(divisor.quotient(n), n / d) << n << " / " << d;
      ASSERT_EQ(divisor.remainder(n), n % d) << n << " % " << d;
      int rest = n;
      ASSERT_EQ(divisor.pop_digit(rest), n % d);
      ASSERT_EQ(rest, n / d);
    }
  }
}

/// As a GPU joins sums: those of a team slot by slot, and the teams in a shared sum.
double joined_in_teams(const std::vector<detail::BinnedSum>& parts) {
  constexpr std::size_t team_size = 3;
  detail::SharedSum shared;
  for (std::size_t first = 0; first < parts.size(); first += team_size) {
    std::map<int, detail::PlacedBin> slots;
    for (std::size_t i = first; i < std::min(first + team_size, parts.size()); ++i) {
      shared.add_not_finite(parts[i]);
      for (int bin = 0; bin < detail::BinnedSum::bins; ++bin) {
        const detail::PlacedBin placed(parts[i], bin);
        if (const auto [slot, is_new] = slots.emplace(placed.slot(), placed); !is_new)
          slot->second += placed;
      }
    }
    for (const auto& [slot, placed] : slots) shared.add(placed);
  }
  return shared.total().value();
}

/// Deals the terms out to `groups` sums, and joins those in both ways.
double binned_sum(const std::vector<double>& terms, std::size_t groups = 1) {
  std::vector<detail::BinnedSum> parts(groups);
  for (std::size_t i = 0; i < terms.size(); ++i) parts[i % groups] += terms[i];
  detail::BinnedSum total;
  for (const detail::BinnedSum& part : parts) total += part;
  EXPECT_THAT(joined_in_teams(parts), testing::NanSensitiveDoubleNear(total.value(), 0));
  return total.value();
}

TEST(BinnedSum, IsExactForIntegers) {
  std::mt19937 generator(2);
  std::uniform_int_distribution<std::int64_t> any(-(std::int64_t{1} << 50), std::int64_t{1} << 50);
  std::vector<double> terms;
  std::int64_t exact = 0;
  for (int i = 0; i < 4000; ++i) {
    const std::int64_t term = any(generator) >> (i % 50);
    terms.push_back(static_cast<double>(term));
    exact += term;
  }
  EXPECT_EQ(binned_sum(terms), static_cast<double>(exact));
  EXPECT_EQ(binned_sum({}), 0);
}

TEST(BinnedSum, DoesNotDependOnOrderOrGrouping) {
  std::mt19937 generator(3);
  std::uniform_real_distribution<double> mantissa(-1, 1);
  for (const int spread : {10, 60, 900}) {
    std::uniform_int_distribution<int> exponent(-spread, spread);
    std::vector<double> terms;
    for (int i = 0; i < 500; ++i) {
      // The large terms cancel, so that the result shows which low digits were dropped.
      const double term = std::ldexp(mantissa(generator), exponent(generator));
      terms.push_back(term);
      if (std::abs(term) > std::ldexp(1.0, spread - 50)) terms.push_back(-term);
    }
    const double first = binned_sum(terms);
    for (const std::size_t groups : {1, 2, 7, 400}) {
      std::shuffle(terms.begin(), terms.end(), generator);
      EXPECT_EQ(binned_sum(terms, groups), first) << "spread " << spread << ", groups " << groups;
    }
  }
}

TEST(BinnedSum, Keeps78BitsBelowTheLargestTerm) {
  for (int exponent = -40; exponent <= 40; ++exponent) {
    const double large = std::ldexp(1.0, exponent);
    const double small = std::ldexp(1.0, exponent - 78);
    EXPECT_EQ(binned_sum({small, large, -large}), small) << "beside 2^" << exponent;
  }
}

TEST(BinnedSum, RoundsTwoTermsAsTheirSumDoes) {
  std::mt19937 generator(4);
  std::uniform_real_distribution<double> mantissa(-1, 1);
  for (int i = 0; i < 4000; ++i) {
    const double a = std::ldexp(mantissa(generator), i % 53);
    const double b =
        i % 7 == 0 ? -std::nextafter(a, 0) : std::ldexp(mantissa(generator), i % 53 - i % 11);
    ASSERT_EQ(binned_sum({a, b}, 2), a + b) << std::hexfloat << a << " + " << b;
  }
}

TEST(BinnedSum, AddsSeveralTermsAtOnceAsEachAlone) {
  std::mt19937 generator(5);
  std::uniform_real_distribution<double> mantissa(-1, 1);
  detail::BinnedSum together[3];
  detail::BinnedSum alone[3];
  for (int exponent = -1080; exponent < 1020; exponent += 3) {
    const double terms[]{std::ldexp(mantissa(generator), exponent), mantissa(generator),
                         exponent > 0 ? -HUGE_VAL : 0};
    detail::BinnedSum::add_each(together, terms);
    for (int i = 0; i < 3; ++i)
      ASSERT_EQ(together[i].value(), (alone[i] += terms[i]).value()) << exponent;
  }
}

TEST(BinnedSum, SpansTheRangeOfDouble) {
  const double largest = std::numeric_limits<double>::max();
  const double least = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(binned_sum({largest, largest, -largest}), largest);
  EXPECT_EQ(binned_sum({least, least, least}), 3 * least);
  EXPECT_TRUE(std::isinf(binned_sum({largest, largest})));
}

TEST(BinnedSum, KeepsNanAndInfinity) {
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(std::isnan(binned_sum({1, std::nan(""), 1e300}, 2)));
  EXPECT_TRUE(std::isnan(binned_sum({infinity, 1, -infinity}, 3)));
  EXPECT_EQ(binned_sum({1, -infinity, 2}, 2), -infinity);
  EXPECT_EQ(binned_sum({DBL_MAX, DBL_MAX, -infinity}), -infinity);
}

template <class Value, class Plain>
Value tensor_of(const Plain& value) {
  Value tensor{};
  for (int i = 0; i < Value::size; ++i) {
    tensor[i] = {value.entries[i].real(), value.entries[i].imag()};
  }
  return tensor;
}

plain::Number number_of(const Complex<double>& z) { return {z.re, z.im}; }

class ColorAlgebra : public testing::Test {
 protected:
  static void expect_near(const ColorMatrix<double>& value, const plain::Matrix& expected) {
    plain::Matrix actual;
    for (int i = 0; i < 9; ++i) actual.entries[i] = number_of(value[i]);
    EXPECT_LE(plain::distance(actual, expected), tolerance);
  }
  static void expect_near(const Complex<double>& value, plain::Number expected) {
    EXPECT_LE(std::abs(number_of(value) - expected), tolerance);
  }

  static constexpr double tolerance = 1e-15;
  plain::Links matrices = plain::random_matrices({1, 1, 1, 1}, 2, 4);
  plain::Matrix plain_a = matrices.values[0];
  plain::Matrix plain_b = matrices.values[1];
  ColorMatrix<double> a = tensor_of<ColorMatrix<double>>(plain_a);
  ColorMatrix<double> b = tensor_of<ColorMatrix<double>>(plain_b);
};

TEST_F(ColorAlgebra, MultipliesAndAddsMatrices) {
  expect_near(a * b, plain_a * plain_b);
  expect_near(a * adjoint(b), plain_a * dagger(plain_b));
  expect_near(adjoint(a) * adjoint(b), dagger(plain_b * plain_a));
  expect_near(adjoint(a * b), dagger(plain_a * plain_b));
  expect_near(0.5 * a - adjoint(b), 0.5 * plain_a - dagger(plain_b));
  expect_near(Complex<double>{0, 2} * a + b, plain::Number{0, 2} * plain_a + plain_b);

  ColorMatrix<double> sum = identity<double>();
  add_product(sum, adjoint(a), b);
  add_scaled(sum, -0.25, a);
  expect_near(sum, plain::unit_matrix() + dagger(plain_a) * plain_b - 0.25 * plain_a);
}

TEST_F(ColorAlgebra, ActsOnVectors) {
  const plain::Vector plain_v = plain::random_vectors({1, 1, 1, 1}, 1, 5).values[0];
  const auto v = tensor_of<ColorVector<double>>(plain_v);
  expect_near(inner(v, a * v), dot(plain_v, plain_a * plain_v));
  expect_near(trace(v * adjoint(v) * a), dot(plain_v, plain_a * plain_v));
}

TEST_F(ColorAlgebra, GivesInvariantsAndProjections) {
  expect_near(trace(a), plain::trace(plain_a));
  expect_near(determinant(a), plain::determinant(plain_a));
  expect_near(inner(a, b), plain::trace(dagger(plain_a) * plain_b));
  expect_near(traceless_antihermitian(a), plain::traceless_antihermitian(plain_a));

  const ColorMatrix<double> u = reunitarized(a);
  expect_near(u * adjoint(u), plain::unit_matrix());
  expect_near(determinant(u), 1);
}

template <class Terms>
void expect_packs_add_as_their_lanes(int widest_exponent) {
  using Lane = detail::LaneOf<Terms>;
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int centre = std::uniform_int_distribution(-widest_exponent, widest_exponent)(random);
    detail::BinnedSum of_packs;
    detail::BinnedSum cancelled;
    detail::LaneDigits<Lane> digits;
    for (int count = 0; count < 50; ++count) {
      Terms terms(0);
      for (int lane = 0; lane < Terms::lanes; ++lane) {
        const int exponent = centre - std::uniform_int_distribution(0, trial % 120)(random);
        const auto term = static_cast<Lane>(
            std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), exponent));
        detail::set_lane(terms, lane, term);
        cancelled += -term;
      }
      digits.add(of_packs, terms);
    }
    digits.move_to(of_packs);
    // Any digit that differs would be left over.
    ASSERT_EQ((cancelled += of_packs).value(), 0) << "trial " << trial;
    digits.add(of_packs, Terms(NAN));
    ASSERT_TRUE(std::isnan(of_packs.value()));
  }
}

TEST(BinnedSum, AddsAPackAsItsLanes) {
  expect_packs_add_as_their_lanes<detail::Pack<float>>(127);
  expect_packs_add_as_their_lanes<detail::Pack<double>>(1023);
  expect_packs_add_as_their_lanes<detail::WidePack>(1023);
}

TEST(BinnedSum, LanesDoNotOverflowWithTheLargestDigits) {
  constexpr int packs = 1000;
  // Whatever the bins' places, one of these terms fills a whole bin with ones.
  for (int exponent = 0; exponent < 26; ++exponent) {
    for (const double sign : {1, -1}) {
      const double term = sign * std::ldexp(std::nextafter(1.0, 0.0), exponent);
      detail::BinnedSum sum;
      sum += 2 * term;
      detail::LaneDigits<double> digits;
      for (int i = 0; i < packs; ++i) digits.add(sum, detail::Pack<double>(term));
      digits.move_to(sum);
      EXPECT_DOUBLE_EQ(sum.value(), (packs * detail::Pack<double>::lanes + 2) * term);
    }
  }
}

}  // namespace
}  // namespace quarkos::test
