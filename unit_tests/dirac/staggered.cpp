#include <quarkos/dirac/staggered.hpp>

#include <numbers>

#include "field/samples.hpp"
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

  static Dslash make_dslash(const Problem& problem, const Lattice& lattice,
                            Overlap overlap = Overlap::automatic) {
    return Dslash({},
                  field_from<LinkField<typename T::Real, typename T::Space>>(problem.fat, lattice),
                  field_from<LinkField<typename T::Real, typename T::Space>>(problem.naik, lattice),
                  {overlap});
  }

  static plain::Vectors apply(const Problem& problem, const Lattice& lattice,
                              Parity parity = Parity::both, Overlap overlap = Overlap::automatic) {
    const Vector out(typename T::Exec{}, lattice, {.parity = parity});
    make_dslash(problem, lattice, overlap)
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
      const auto by_parity = merged(this->apply(problem, lattice, Parity::even, Overlap::on),
                                    this->apply(problem, lattice, Parity::odd, Overlap::off));
      EXPECT_LE(distance(by_parity, expected), TypeParam::tolerance(1e-14, 3e-6))
          << describe(lattice);
    }
  }
}

TYPED_TEST(Staggered, HasTheSameBitsOnEveryGrid) {
  const Problem problem({6, 6, 6, 6});
  const plain::Vectors alone = this->apply(problem, Lattice({6, 6, 6, 6}, MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition({6, 6, 6, 6})) {
    for (const Overlap overlap : {Overlap::on, Overlap::off}) {
      EXPECT_TRUE(this->apply(problem, lattice, Parity::both, overlap).values == alone.values)
          << describe(lattice);
    }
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

// On a host, a lattice keeps a table of neighbours for each way to store a source.
TYPED_TEST(Staggered, GivesTheSameBitsHoweverItsSourcesAreStored) {
  using Vector = typename TestFixture::Vector;
  constexpr plain::Site extents{6, 4, 2, 10};
  const Problem problem(extents);
  const Lattice alone(coords_of(extents), MPI_COMM_SELF);
  for (const Lattice& lattice : every_split(extents)) {
    auto op = this->make_dslash(problem, lattice);
    for (const Parity parity : {Parity::even, Parity::odd}) {
      const plain::Vectors expected = this->apply(problem, alone, parity);
      for (const FieldOptions& storage : {FieldOptions{},
                                          {.border = {1, 0, 2, 1}},
                                          {.padding = 40},
                                          {.parity = opposite(parity)}}) {
        const Vector out(typename TypeParam::Exec{}, lattice, {.parity = parity});
        op.apply(out, field_from<Vector>(problem.in, lattice, storage));
        EXPECT_TRUE(array_from(out).values == expected.values) << describe(lattice);
      }
    }
  }
}

TYPED_TEST(Staggered, GivesEachOfSeveralSourcesItsOwnBits) {
  using Vector = typename TestFixture::Vector;
  constexpr plain::Site extents{4, 8, 6, 8};
  Problem problem(extents);
  for (const Lattice& lattice : every_decomposition(extents)) {
    const int sources = lattice.border(1)[3] == 0 ? 2 : 4;
    const plain::Vectors in = plain::random_vectors(extents, sources, 4);
    const Vector out(typename TypeParam::Exec{}, lattice, {.components = sources});
    this->make_dslash(problem, lattice)
        .apply(out, field_from<Vector>(in, lattice, {.components = sources}));
    const plain::Vectors together = array_from(out);
    for (const int c : {0, sources - 1}) {
      problem.in = component(in, c);
      EXPECT_TRUE(this->apply(problem, lattice).values == component(together, c).values)
          << describe(lattice);
    }
  }
}

/// Formats for long links and for naive ones.
template <class Precision, int LongReals, int NaiveReals>
struct Compression {
  using Long = std::conditional_t<LongReals == 18, Precision, Compressed<Precision, LongReals>>;
  using Naive = std::conditional_t<NaiveReals == 18, Precision, Compressed<Precision, NaiveReals>>;
};

template <class T>
class StaggeredFormats : public testing::Test {
 protected:
  static constexpr plain::Site extents{4, 6, 2, 12};
  static constexpr double tolerance = tolerance_of<typename T::Long>(3e-14, 1e-5, 1e-3);
  static constexpr int sources = 3;

  /// Compares D, D† and a D + b, on several sources, with the plain sum on each.
  template <class Dslash, class Vector = typename Dslash::Vector>
  static void expect_plain_sum(Dslash& op, const plain::Links& fat, const plain::Links& naik) {
    if constexpr (std::is_same_v<Vector, VectorField<Half>>)
      expect_plain_sum<Dslash, VectorField<float>>(op, fat, naik);
    SCOPED_TRACE(describe(op.lattice()));
    const plain::Vectors in = plain::random_vectors(extents, sources, 3);
    plain::Vectors expected = in;
    for (int c = 0; c < sources; ++c) {
      const plain::Vectors one = dslash(fat, naik, component(in, c));
      for (const plain::Site& x : plain::all_sites(extents)) expected(x, c) = one(x);
    }
    const auto source = field_from<Vector>(in, op.lattice(), {.components = sources});
    const Vector out(DefaultSpace{}, op.lattice(), {.components = sources});
    op.apply(out, source);
    EXPECT_LE(distance(array_from(out), expected), tolerance);
    op.apply(out, source, Dagger::yes);
    EXPECT_LE(distance(array_from(out), added(expected, -2, expected)), tolerance);
    const Vector odd(DefaultSpace{}, op.lattice(), {.parity = Parity::odd, .components = sources});
    op.apply_and_add(odd, 0.5, source, 1, source, Parity::odd);
    EXPECT_LE(distance(array_from(odd), on_parity(added(in, 0.5, expected), 1)), tolerance);
  }

  static LinkField<double> links_from(const plain::Links& links, const Lattice& lattice,
                                      const LinkConventions& conventions) {
    return field_from<LinkField<double>>(links, lattice, {.conventions = conventions});
  }

  static std::vector<Lattice> first_and_last() {
    const auto lattices = every_decomposition(extents);
    return {lattices.front(), lattices.back()};
  }
};
using Compressions =
    testing::Types<Compression<double, 18, 18>, Compression<double, 13, 12>,
                   Compression<double, 9, 8>, Compression<float, 18, 18>,
                   Compression<float, 13, 12>, Compression<float, 9, 8>, Compression<Half, 18, 18>,
                   Compression<Half, 13, 12>, Compression<Half, 9, 8>>;
TYPED_TEST_SUITE(StaggeredFormats, Compressions, );

TEST(StaggeredInHalf, KeepsItsDigitsBesideOneLargeEntryAndKeepsNaN) {
  constexpr plain::Site extents{4, 6, 2, 12};
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Problem problem(extents);
  const VectorField<float> out(DefaultSpace{}, lattice);
  const auto error_with = [&](double entry) {
    problem.fat({3, 5, 1, 11}, 2).entries[4] = entry;
    StaggeredDslash<Half>({}, field_from<LinkField<double>>(problem.fat, lattice),
                          field_from<LinkField<double>>(problem.naik, lattice))
        .apply(out, field_from<VectorField<float>>(problem.in, lattice));
    return distance(array_from(out), dslash(problem.fat, problem.naik, problem.in));
  };
  EXPECT_LE(error_with(-3), 1e-3);
  error_with(NAN);
  EXPECT_TRUE(std::isnan(array_from(out)({3, 5, 1, 11}).entries[1].real()));
}

TYPED_TEST(StaggeredFormats, ImprovedEqualsThePlainSum) {
  const LinkConventions conventions{true, TimeBoundary::antiperiodic, 1, -0.3, 3};
  const auto fat = plain::random_matrices(this->extents, 4, 1);
  const auto naik = with_conventions(unitary_links(this->extents, true), conventions);
  for (const Lattice& lattice : this->first_and_last()) {
    StaggeredDslash<typename TypeParam::Long> op({}, this->links_from(fat, lattice, {}),
                                                 this->links_from(naik, lattice, conventions));
    this->expect_plain_sum(op, fat, naik);
  }
}

TYPED_TEST(StaggeredFormats, NaiveEqualsThePlainSum) {
  const LinkConventions conventions{true, TimeBoundary::antiperiodic};
  const auto links = with_conventions(unitary_links(this->extents), conventions);
  for (const Lattice& lattice : this->first_and_last()) {
    NaiveStaggeredDslash<typename TypeParam::Naive> op(
        {}, this->links_from(links, lattice, conventions));
    this->expect_plain_sum(op, links, plain::Links(this->extents, 4));
  }
}

using DoubleStaggered = Staggered<Target<double, DefaultSpace>>;

TEST_F(DoubleStaggered, IsAntiHermitianAndGaugeCovariant) {
  constexpr plain::Site extents{4, 6, 8, 10};
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const Problem problem(extents);
  const plain::Vectors image = apply(problem, lattice);

  Problem other = problem;
  other.in = plain::random_vectors(extents, 1, 4);
  EXPECT_LE(std::abs(dot(other.in, image) + dot(apply(other, lattice), problem.in)), 1e-11);

  const auto omega = plain::random_su3(extents, 1, 5);
  other.fat = gauge_transformed(problem.fat, omega);
  other.naik = gauge_transformed(problem.naik, omega, 3);
  other.in = gauge_transformed(problem.in, omega);
  EXPECT_LE(distance(apply(other, lattice), gauge_transformed(image, omega)), 1e-13);
}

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
  const LinkField<double> long_links(exec, lattice, {.conventions = {.hops = 3}});
  EXPECT_THAT([&] { op.set_links(long_links, LinkField<double>(exec, lattice)); },
              refuses("declare 3 hops"));
  EXPECT_THAT([&] { op.apply(full, full); }, refuses("output is also an input"));
  EXPECT_THAT([&] { op.apply(even, even); }, refuses("the odd ones are needed"));
  EXPECT_THAT([&] { op.apply(full, pair); }, refuses("1 and 2 components"));
}

}  // namespace
}  // namespace quarkos::test
