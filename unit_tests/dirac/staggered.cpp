#include <quarkos/dirac/staggered.hpp>

#include <numbers>

#include "support/fields.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test {
namespace {

struct Problem {
  plain::Links fat, naik;
  plain::Vectors in;

  explicit Problem(const plain::Site& extents)
      : fat(plain::random_matrices(extents, 4, 1)),
        naik(plain::random_matrices(extents, 4, 2)),
        in(plain::random_vectors(extents, 1, 3)) {}
};

template <class T>
class Staggered : public testing::Test {
 protected:
  using Dslash = StaggeredDslash<typename T::Real, typename T::Space>;
  using Vector = typename Dslash::Vector;

  static Dslash make_dslash(const Problem& problem, const Lattice& lattice) {
    return Dslash({}, field_from<typename Dslash::Links>(problem.fat, lattice),
                  field_from<typename Dslash::Links>(problem.naik, lattice));
  }

  static plain::Vectors apply(const Problem& problem, const Lattice& lattice,
                              Parity parity = Parity::both) {
    const Vector out(typename T::Exec{}, lattice, {.parity = parity});
    make_dslash(problem, lattice)
        .apply(out, field_from<Vector>(problem.in, lattice, {.parity = opposite(parity)}));
    return array_from(out);
  }
};
TYPED_TEST_SUITE(Staggered, Targets, );

/// `even` on the even sites and `odd` on the odd ones.
plain::Vectors merged(plain::Vectors even, const plain::Vectors& odd) {
  for (const plain::Site& x : plain::all_sites(even.extents)) {
    if (plain::parity_sign(x) < 0) even(x) = odd(x);
  }
  return even;
}

TYPED_TEST(Staggered, EqualsThePlainSumOnEachParity) {
  // The first has halos deeper than its local extents, and the second has an interior.
  for (const plain::Site& extents : {plain::Site{2, 4, 6, 10}, {8, 10, 12, 14}}) {
    const Problem problem(extents);
    const plain::Vectors expected = dslash(problem.fat, problem.naik, problem.in);
    const auto lattices = every_decomposition(extents);
    for (const Lattice& lattice : lattices) {
      if (extents[0] > 2 && !(lattice == lattices.front() || lattice == lattices.back())) continue;
      const auto by_parity = merged(this->apply(problem, lattice, Parity::even),
                                    this->apply(problem, lattice, Parity::odd));
      EXPECT_LE(distance(by_parity, expected), TypeParam::tolerance(1e-14, 3e-6))
          << describe(lattice);
    }
  }
}

TYPED_TEST(Staggered, HasTheSameBitsOnEveryGrid) {
  const Problem problem({6, 6, 6, 6});
  const plain::Vectors alone = this->apply(problem, Lattice({6, 6, 6, 6}, MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition({6, 6, 6, 6})) {
    EXPECT_TRUE(this->apply(problem, lattice).values == alone.values) << describe(lattice);
  }
}

TYPED_TEST(Staggered, OneParityWorksInPlaceAndIgnoresABorder) {
  using Vector = typename TestFixture::Vector;
  constexpr plain::Site extents{4, 6, 2, 8};
  const Problem problem(extents);
  const auto expected = merged(problem.in, dslash(problem.fat, problem.naik, problem.in));
  for (const Lattice& lattice : every_decomposition(extents)) {
    const Vector field(typename TypeParam::Exec{}, lattice, {.border = {1, 2, 0, 1}});
    copy(typename TypeParam::Exec{}, field, field_from<Vector>(problem.in, lattice));
    this->make_dslash(problem, lattice).apply(field, field, Parity::odd);
    EXPECT_LE(distance(array_from(field), expected), TypeParam::tolerance(1e-14, 3e-6))
        << describe(lattice);
  }
}

using DoubleStaggered = Staggered<Target<double, DefaultSpace>>;

TEST_F(DoubleStaggered, FreePlaneWaveHasTheImprovedDispersion) {
  constexpr plain::Site extents{4, 6, 8, 10};
  const std::array<double, 4> turns{1, 2, 3, 1.5};  // half a turn more for the antiperiodic time
  Problem problem(extents);
  problem.fat = plain::free_links(extents, 9.0 / 8, 1);
  problem.naik = plain::free_links(extents, -1.0 / 24, 3);

  double eigenvalue = 0;  // of D²
  std::array<double, 4> p{};
  for (int mu = 0; mu < 4; ++mu) {
    p[mu] = 2 * std::numbers::pi * turns[mu] / extents[mu];
    eigenvalue -= std::pow(9.0 / 4 * std::sin(p[mu]) - std::sin(3 * p[mu]) / 12, 2);
  }
  plain::Vectors expected = problem.in;
  for (const plain::Site& x : plain::all_sites(extents)) {
    const double phase = p[0] * x[0] + p[1] * x[1] + p[2] * x[2] + p[3] * x[3];
    problem.in(x) = std::polar(1.0, phase) * plain::Vector{{1, 0.5, -0.25}};
    expected(x) = eigenvalue * problem.in(x);
  }
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  problem.in = apply(problem, lattice);
  EXPECT_LE(distance(apply(problem, lattice), expected), 1e-13);
}

TEST_F(DoubleStaggered, RefusesFieldsThatDoNotFit) {
  const DefaultSpace exec;
  const Lattice lattice({4, 6, 2, 2}, MPI_COMM_WORLD);
  auto op = make_dslash(Problem({4, 6, 2, 2}), lattice);
  const Vector full(exec, lattice);
  const Vector even(exec, lattice, {.parity = Parity::even});
  const Vector pair(exec, lattice, {.components = 2});
  EXPECT_THAT([&] { op.apply(full, full); }, refuses("output is also an input"));
  EXPECT_THAT([&] { op.apply(even, even); }, refuses("the odd ones are needed"));
  EXPECT_THAT([&] { op.apply(full, pair); }, refuses("must have one"));
}

}  // namespace
}  // namespace quarkos::test
