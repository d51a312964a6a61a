// Random fields, and sums over fields.

#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <set>

#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "field/samples.hpp"

namespace quarkos::test::statistics_tests {
namespace {

constexpr plain::Site extents{6, 4, 10, 12};

plain::Vectors gaussian(const Lattice& lattice, std::uint64_t seed, FieldOptions options = {}) {
  options.components = 2;
  const VectorField<double> field(DefaultSpace{}, lattice, options);
  fill_gaussian(DefaultSpace{}, field, seed);
  return array_from(field);
}

TEST(Gaussian, DoesNotDependOnTheGridTheBorderOrTheParity) {
  const auto alone = gaussian(Lattice(coords_of(extents), MPI_COMM_SELF), 8);
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    auto both = gaussian(lattice, 8, {.parity = Parity::even});
    const auto odd = gaussian(lattice, 8, {.border = {1, 0, 0, 1}, .parity = Parity::odd});
    for (std::size_t i = 0; i < odd.values.size(); ++i) {
      both.values[i] = both.values[i] + odd.values[i];
    }
    EXPECT_EQ(plain::distance(both, alone), 0);
  }
}

TEST(Gaussian, HasTheMomentsOfIndependentNumbers) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto values = gaussian(lattice, 9);
  const auto reseeded = gaussian(lattice, 9 + (std::uint64_t{1} << 32));
  const auto sites = plain::all_sites(extents);
  const auto count = static_cast<double>(3 * sites.size());

  /// The mean of `term(z, x, colour)` is within four standard errors of `expected`.
  const auto expect_mean = [&](const char* name, double expected, double variance, auto term) {
    plain::Number sum = 0;
    for (const plain::Site& x : sites) {
      for (int i = 0; i < 3; ++i) sum += term(values(x).entries[i], x, i);
    }
    EXPECT_LT(std::abs(sum / count - expected), 4 * std::sqrt(variance / count)) << name;
  };
  using Z = plain::Number;
  using X = const plain::Site&;
  expect_mean("z", 0, 1, [](Z z, X, int) { return z; });
  expect_mean("z²", 0, 2, [](Z z, X, int) { return z * z; });
  expect_mean("|z|²", 1, 1, [](Z z, X, int) { return std::norm(z); });
  expect_mean("|z|⁴", 2, 20, [](Z z, X, int) { return std::norm(z * z); });
  expect_mean("colours", 0, 1,
              [&](Z z, X x, int i) { return conj(z) * values(x).entries[(i + 1) % 3]; });
  expect_mean("components", 0, 1,
              [&](Z z, X x, int i) { return conj(z) * values(x, 1).entries[i]; });
  expect_mean("seeds", 0, 1, [&](Z z, X x, int i) { return conj(z) * reseeded(x).entries[i]; });
  for (int mu = 0; mu < 4; ++mu) {
    expect_mean("neighbours", 0, 1, [&](Z z, X x, int i) {
      return conj(z) * values(plain::shifted(x, mu)).entries[i];
    });
  }
}

TEST(Gaussian, SharesNoNumberBetweenSeedsStreamsOrUses) {
  const DefaultSpace exec;
  const Lattice lattice({4, 2, 2, 6}, MPI_COMM_WORLD);
  std::set<double> seen;
  std::size_t drawn = 0;
  const auto note = [&](const auto& field) {
    for (const auto& value : array_from(field).values) {
      seen.insert(value.entries[1].real());  // off a matrix's diagonal
      ++drawn;
    }
  };
  const auto draw = [&](const auto& field, Seed seed) {
    fill_gaussian(exec, field, seed);
    note(field);
  };
  for (const std::uint64_t value : {1, 2}) {
    for (const std::uint32_t stream : {0U, 1U, 2U, 1U << 16, UINT32_MAX}) {
      const Seed seed{value, stream};
      draw(VectorField<double>(exec, lattice, {.components = 3}), seed);
      draw(SpinorField<double>(exec, lattice), seed);
      draw(MatrixField<double>(exec, lattice), seed);
      draw(LinkField<double>(exec, lattice), seed);
    }
  }
  EXPECT_EQ(seen.size(), drawn);
}

TEST(Gaussian, TellsSitesApartPast32Bits) {
  const Geometry geometry = Lattice({256, 256, 256, 512}, MPI_COMM_SELF).geometry();
  const std::int64_t far = geometry.global_index({0, 0, 0, 256});
  EXPECT_EQ(far, std::int64_t{1} << 32);
  const auto drawn_at = [&](const Coords& x) {
    return Site<Coords, double>(x, geometry).random(1).uniform();
  };
  EXPECT_NE(drawn_at({}), drawn_at({0, 0, 0, 256}));
}

template <class T>
class InnerProduct : public testing::Test {};
TYPED_TEST_SUITE(InnerProduct, Targets, );

TYPED_TEST(InnerProduct, IsExactForIntegersOnTheSitesThatBothHold) {
  using Vectors = VectorField<typename TypeParam::Real, typename TypeParam::Space>;
  const typename TypeParam::Exec exec;
  const auto a = labelled<plain::Vector>(extents, 2);
  auto b = a;
  plain::Number odd_product = 0;
  double square = 0;
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int c = 0; c < 2; ++c) {
      b(x, c) = plain::Number{1, 2} * a(plain::shifted(x, 1), 1 - c);
      square += dot(a(x, c), a(x, c)).real();
      if (plain::parity_sign(x) < 0) odd_product += dot(a(x, c), b(x, c));
    }
  }
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const auto whole = field_from<Vectors>(a, lattice, {.border = {0, 1, 0, 0}, .components = 2});
    const auto odd = field_from<Vectors>(b, lattice, {.parity = Parity::odd, .components = 2});
    EXPECT_EQ(inner_product(exec, whole, odd), odd_product);
    EXPECT_EQ(norm2(exec, whole), square);
  }
}

TYPED_TEST(InnerProduct, HasTheSameBitsOnEveryGrid) {
  using Vectors = VectorField<typename TypeParam::Real, typename TypeParam::Space>;
  const auto product_on = [a = plain::random_vectors(extents, 1, 1),
                           b = plain::random_vectors(extents, 1, 2)](const Lattice& lattice) {
    return inner_product(typename TypeParam::Exec{}, field_from<Vectors>(a, lattice),
                         field_from<Vectors>(b, lattice));
  };
  const auto alone = product_on(Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_EQ(product_on(lattice), alone) << describe(lattice);
  }
}

}  // namespace
}  // namespace quarkos::test::statistics_tests
