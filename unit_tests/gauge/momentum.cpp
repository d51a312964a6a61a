// Gaussian momenta, their kinetic energy, and the link update.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include <quarkos/gauge/momentum.hpp>

#include "field/samples.hpp"
#include "support/plain_gauge.hpp"

namespace quarkos::test::momentum_tests {
namespace {

constexpr plain::Site extents{4, 6, 2, 8};

/// Momenta H = Ω diag(i θ) Ω†, whose exponentials are known. Neighbours differ in size by up to a
/// factor of 10⁴, and some eigenvalues are equal or zero.
struct Diagonalized {
  plain::Links momentum{extents, 4};
  plain::Links exponential{extents, 4};

  explicit Diagonalized(double size) {
    const plain::Links omega = plain::random_su3(extents, 4, 5, 3);
    for (std::size_t n = 0; n < omega.values.size(); ++n) {
      const double first = size * std::pow(1e-4, static_cast<double>(n % 23) / 22);
      const double second = first * (static_cast<double>(n % 5) / 2 - 1);
      const plain::Number a{0, first};
      const plain::Number b{0, second};
      const plain::Matrix basis = gram_schmidt(omega.values[n]);
      momentum.values[n] = basis * plain::diagonal(a, b, -a - b) * dagger(basis);
      exponential.values[n] =
          basis * plain::diagonal(std::exp(a), std::exp(b), std::exp(-a - b)) * dagger(basis);
    }
  }
};

template <class T>
class LinkUpdate : public testing::Test {
 protected:
  using Links = LinkField<typename T::Real, typename T::Space>;
  using Momentum = MomentumField<typename T::Real, typename T::Space>;

  static constexpr double rounding = std::numeric_limits<typename T::Real>::epsilon();

  plain::Links updated(const Lattice& lattice, const plain::Links& momentum, double step) const {
    const auto links = field_from<Links>(start, lattice);
    update_links(typename T::Exec{}, links, field_from<Momentum>(momentum, lattice), step);
    return array_from(links);
  }

  plain::Links start = unitary_links(extents);
};
TYPED_TEST_SUITE(LinkUpdate, Targets);

TYPED_TEST(LinkUpdate, IsExactToTheRoundingOfItsExponent) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  // The series' largest eigenvalue is that of diag(θ, θ, −2θ) with θ just below 0.8165.
  for (const double size : {0.0, 0.01, 0.816, 1.41, 7.0, 1e4}) {
    const Diagonalized known(size);
    plain::Links expected = known.exponential;
    for (std::size_t n = 0; n < expected.values.size(); ++n) {
      expected.values[n] = expected.values[n] * this->start.values[n];
    }
    EXPECT_LT(plain::distance(this->updated(lattice, known.momentum, 1), expected),
              6 * (1 + size) * this->rounding)
        << size;
  }
}

TYPED_TEST(LinkUpdate, StaysInSu3ForAnyStep) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  for (const double step : {-30.0, 1e30}) {
    for (const plain::Matrix& link :
         this->updated(lattice, plain::random_momenta(extents, 1), step).values) {
      ASSERT_LT(plain::distance(link * dagger(link), plain::unit_matrix()), 16 * this->rounding);
      ASSERT_LT(std::abs(determinant(link) - 1.0), 16 * this->rounding);
    }
  }
}

TYPED_TEST(LinkUpdate, SameBitsOnAnyGrid) {
  const Diagonalized known(50);
  const auto expected = this->updated({coords_of(extents), MPI_COMM_SELF}, known.momentum, -0.3);
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_TRUE(this->updated(lattice, known.momentum, -0.3).values == expected.values)
        << describe(lattice);
  }
}

TEST(Momenta, MovePhasedLinksAndRefuseBadSteps) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const plain::Links start = plain::with_phases(plain::random_su3(extents, 4, 1));
  plain::Links h = plain::random_momenta(extents, 2);
  const auto links = field_from<LinkField<double>>(
      start, lattice, {.conventions = {true, TimeBoundary::antiperiodic}});
  const auto momentum = field_from<MomentumField<double>>(h, lattice);
  update_links(exec, links, momentum, -0.4);
  EXPECT_LT(plain::distance(array_from(links), plain::moved_links(start, h, -0.4)), 1e-15);
  EXPECT_THAT([&] { update_links(exec, links, momentum, NAN); }, refuses("must be finite"));

  h.values[0](0, 1) = INFINITY;
  update_links(exec, links, field_from<MomentumField<double>>(h, lattice), 1);
  EXPECT_TRUE(std::isnan(array_from(links).values[0](0, 0).real()));
}

TEST(Momenta, HaveEightIndependentUnitGaussians) {
  const DefaultSpace exec;
  const Lattice lattice({6, 8, 10, 12}, MPI_COMM_WORLD);
  const MomentumField<double> momentum(exec, lattice);
  fill_gaussian_momenta(exec, momentum, 1);
  const plain::Links h = array_from(momentum);
  const auto links = static_cast<double>(h.values.size());
  EXPECT_NEAR(kinetic_energy(exec, momentum) / plain::trace_of_product(h, h), -0.5, 1e-14);

  // Coordinates in which the kinetic energy is Σ p² / 2.
  double moments[8][8] = {};
  double fourth = 0;
  for (const plain::Matrix& m : h.values) {
    ASSERT_LT(std::abs(trace(m)), 1e-14);
    const double root_two = std::sqrt(2.0);
    const double p[8] = {root_two * m(0, 1).real(),
                         root_two * m(0, 1).imag(),
                         root_two * m(0, 2).real(),
                         root_two * m(0, 2).imag(),
                         root_two * m(1, 2).real(),
                         root_two * m(1, 2).imag(),
                         (m(1, 1) - m(2, 2)).imag() / root_two,
                         std::sqrt(1.5) * m(0, 0).imag()};
    for (int i = 0; i < 8; ++i) {
      for (int j = 0; j < 8; ++j) moments[i][j] += p[i] * p[j] / links;
      fourth += std::pow(p[i], 4) / (8 * links);
    }
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      EXPECT_NEAR(moments[i][j], i == j ? 1 : 0, 4 * std::sqrt((i == j ? 2 : 1) / links));
    }
  }
  EXPECT_NEAR(fourth, 3, 4 * std::sqrt(96 / (8 * links)));
}

TEST(Momenta, DependOnTheSeedAndNotOnTheGrid) {
  const auto drawn = [](const Lattice& lattice, std::uint64_t seed) {
    const MomentumField<float> momentum(DefaultSpace{}, lattice);
    fill_gaussian_momenta(DefaultSpace{}, momentum, seed);
    return array_from(momentum).values;
  };
  const auto expected = drawn({coords_of(extents), MPI_COMM_SELF}, 7);
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_TRUE(drawn(lattice, 7) == expected) << describe(lattice);
    EXPECT_FALSE(drawn(lattice, 8) == expected);
  }
}

}  // namespace
}  // namespace quarkos::test::momentum_tests
