// Real functions, the exponential and random numbers, in a user's kernel.

#include <cmath>
#include <set>

#include <quarkos/algebra/exponential.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "support/fields.hpp"

namespace quarkos::test::functions_tests {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, 20> functions_of(const T& a, const T& b) {
  return {sqrt(fabs(a)), cbrt(a),     exp(a),     log(1 + a), sin(a),
          cos(a),        tan(a),      asin(a),    acos(a),    atan(a),
          sinh(a),       cosh(a),     tanh(a),    floor(a),   pow(1 + a, b),
          atan2(a, b),   hypot(a, b), fmin(a, b), fmax(a, b), select(a > b, a, -b)};
}

struct Functions {
  KOKKOS_FUNCTION void operator()(const auto& x, int c, const auto& in, const auto& out) const {
    auto value = in(x);
    value[0].re = functions_of(value[0].re, value[0].im)[c];
    out.store(x, c, value);
  }
};

struct Exponential {
  KOKKOS_FUNCTION void operator()(const auto& x, const auto& m) const { m.store(x, exp_su3(m(x))); }
};

struct Draw {
  Seed seed;

  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const auto& out) const {
    auto random = x.random(seed, c);
    ColorVector<typename X::Number> value;
    for (int i = 0; i < 3; ++i) value[i] = {random.uniform(), random.gaussian()};
    out.store(x, c, value);
  }
};

namespace {

constexpr plain::Site extents{6, 4, 6, 12};

template <class T>
class InAKernel : public testing::Test {};
TYPED_TEST_SUITE(InAKernel, Targets, );

TYPED_TEST(InAKernel, RealFunctionsAreTheStandardOnes) {
  using Vectors = VectorField<typename TypeParam::Real, typename TypeParam::Space>;
  const typename TypeParam::Exec exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto in = field_from<Vectors>(plain::random_vectors(extents, 1, 1), lattice);
  const Vectors out(exec, lattice, {.components = 20});
  for_each_site(exec, "test::functions", all_values(out), read(in), write(out), Functions{});

  const auto arguments = array_from(in);
  plain::Vectors expected(extents, 20);
  for (const plain::Site& x : plain::all_sites(extents)) {
    const double a = arguments(x).entries[0].real();
    const double b = arguments(x).entries[0].imag();
    const std::array values{std::sqrt(std::fabs(a)),
                            std::cbrt(a),
                            std::exp(a),
                            std::log(1 + a),
                            std::sin(a),
                            std::cos(a),
                            std::tan(a),
                            std::asin(a),
                            std::acos(a),
                            std::atan(a),
                            std::sinh(a),
                            std::cosh(a),
                            std::tanh(a),
                            std::floor(a),
                            std::pow(1 + a, b),
                            std::atan2(a, b),
                            std::hypot(a, b),
                            std::fmin(a, b),
                            std::fmax(a, b),
                            a > b ? a : -b};
    for (int c = 0; c < 20; ++c) (expected(x, c) = arguments(x)).entries[0].real(values[c]);
  }
  EXPECT_LT(plain::distance(array_from(out), expected), TypeParam::tolerance(2e-15, 1e-6));
}

TYPED_TEST(InAKernel, TheExponentialIsRightForSmallAndLargeNeighbors) {
  auto values = plain::random_matrices(extents, 1, 2);
  auto expected = values;
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    values.values[i] = std::array{1e-3, 1.0, 8.0}[i % 3] * values.values[i];
    expected.values[i] = plain::exponential(plain::traceless_antihermitian(values.values[i]));
  }
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto field =
      field_from<MatrixField<typename TypeParam::Real, typename TypeParam::Space>>(values, lattice);
  for_each_site(typename TypeParam::Exec{}, "test::exponential", lattice, update(field),
                Exponential{});
  EXPECT_LT(plain::distance(array_from(field), expected), TypeParam::tolerance(1e-12, 1e-5));
}

TEST(SiteRandom, IsDistinctHasTheRightMomentsAndIgnoresTheGrid) {
  const auto drawn_on = [](const Lattice& lattice, Seed seed) {
    const VectorField<double> out(DefaultSpace{}, lattice, {.components = 2});
    for_each_site(DefaultSpace{}, "test::draw", all_values(out), write(out), Draw{seed});
    return array_from(out);
  };
  const Lattice self(coords_of(extents), MPI_COMM_SELF);
  const auto alone = drawn_on(self, 1);
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_EQ(plain::distance(drawn_on(lattice, 1), alone), 0) << describe(lattice);
  }

  std::set<double> seen;
  plain::Number mean = 0;
  plain::Number square = 0;
  const double count = 3.0 * 3 * static_cast<double>(alone.values.size());
  for (const Seed seed : {Seed{1}, Seed{2}, Seed{1, 1}}) {
    for (const plain::Vector& value : drawn_on(self, seed).values) {
      for (const plain::Number& z : value.entries) {
        seen.insert(z.real());
        mean += z / count;
        square += plain::Number(z.real() * z.real(), z.imag() * z.imag()) / count;
      }
    }
  }
  EXPECT_EQ(seen.size(), count);
  EXPECT_NEAR(mean.real(), 0.5, 4 * std::sqrt(1 / (12 * count)));
  EXPECT_NEAR(square.real(), 1.0 / 3, 4 * std::sqrt(4 / (45 * count)));
  EXPECT_NEAR(mean.imag(), 0, 4 * std::sqrt(1 / count));
  EXPECT_NEAR(square.imag(), 1, 4 * std::sqrt(2 / count));
}

TEST(Philox, GivesItsAuthorsKnownAnswers) {
  EXPECT_THAT(detail::philox({}, 0).v,
              testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(
      detail::philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822).v,
      testing::ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

}  // namespace
}  // namespace quarkos::test::functions_tests
