// Copies between layouts, formats and conventions.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include <quarkos/field/copy.hpp>

#include "field/samples.hpp"

namespace quarkos::test::copy_tests {
namespace {

constexpr plain::Site extents{6, 4, 2, 12};
constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr LinkConventions staggered{.staggered_phases = true,
                                    .time_boundary = TimeBoundary::antiperiodic};

class Copy : public testing::Test {
 protected:
  /// A new field in `Format` with the links' values.
  template <class Format>
  LinkField<Format> copied(const plain::Links& links, const LinkConventions& conventions = {}) {
    LinkField<Format> field(exec, lattice, {.conventions = conventions});
    copy(exec, field, field_from<LinkField<double>>(links, lattice));
    return field;
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
};

TEST_F(Copy, ChangesPrecisionBetweenAnyTwoFolds) {
  for (const plain::Site& shape : {extents, plain::Site{4, 8, 4, 12}, plain::Site{10, 2, 6, 6}}) {
    const auto links = labelled(shape, 4);
    for (const Lattice& lattice : every_decomposition(shape)) {
      SCOPED_TRACE(describe(lattice));
      const Coords border{1, 0, 2, 1};
      const LinkField<float> narrow(exec, lattice, {.border = border});
      const LinkField<double> wide(exec, lattice);
      copy(exec, narrow, field_from<LinkField<double>>(links, lattice, {.border = border}),
           Region::with_border);
      copy(exec, wide, narrow);
      EXPECT_EQ(local_distance(narrow, Mirror(narrow), links, border), 0);
      EXPECT_EQ(local_distance(wide, Mirror(wide), links), 0);
    }
  }
}

TEST_F(Copy, ChangesLayoutPrecisionAndBorder) {
  const auto links = labelled(extents, 4);
  const Coords border{1, 0, 3, 2};
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const auto first = field_from<LinkField<double>>(links, lattice, {.border = {2, 1, 3, 2}});
    const LinkField<float, OtherSpace> second(ExecutionSpace<OtherSpace>{}, lattice,
                                              {.border = border, .padding = 33});
    const LinkField<double> third(exec, lattice, {.border = border});
    copy(exec, second, first, Region::with_border);
    copy(exec, third, second);
    EXPECT_EQ(local_distance(second, Mirror(second), links, border), 0);
    EXPECT_EQ(local_distance(third, Mirror(third), links), 0);
    EXPECT_EQ(Mirror(third).get({0, 0, -1, 0}), plain::Matrix{});
  }
}

TEST_F(Copy, MovesOnlyTheParityThatBothFieldsHold) {
  const auto values = labelled<plain::Vector>(extents, 2);
  auto odd_values = values;
  for (const plain::Site& x : plain::all_sites(extents)) {
    if (plain::parity_sign(x) > 0) odd_values(x, 0) = odd_values(x, 1) = {};
  }
  for (const Lattice& lattice : every_decomposition(extents)) {
    SCOPED_TRACE(describe(lattice));
    const VectorField<float> odd(exec, lattice, {.parity = Parity::odd, .components = 2});
    const VectorField<float> whole(exec, lattice, {.components = 2});
    copy(exec, odd, field_from<VectorField<double>>(values, lattice, {.components = 2}));
    copy(exec, whole, odd);
    EXPECT_EQ(plain::distance(array_from(whole), odd_values), 0);
  }
}

TEST_F(Copy, RefusesFieldsThatDoNotMatch) {
  const VectorField<float> even(exec, lattice, {.parity = Parity::even});
  const auto copying_to = [&](const Lattice& on, const FieldOptions& options) {
    return [&, to = VectorField<float>(exec, on, options)] {
      copy(exec, to, even, Region::with_border);
    };
  };
  EXPECT_THAT(copying_to(Lattice(coords_of(extents), MPI_COMM_WORLD), {}),
              refuses("another Lattice"));
  EXPECT_THAT(copying_to(lattice, {.parity = Parity::odd}), refuses("only the even sites"));
  EXPECT_THAT(copying_to(lattice, {.components = 2}), refuses("2 and 1 components"));
  EXPECT_THAT(copying_to(lattice, {.border = {0, 1, 0, 0}}), refuses("cannot fill the border"));
}

TEST_F(Copy, KeepsTheBitsOfALossyFormat) {
  using Format = Compressed<Half, 8>;
  const auto first = field_from<LinkField<Format>>(unitary_links(extents), lattice);
  const LinkField<Format, OtherSpace> second(ExecutionSpace<OtherSpace>{}, lattice);
  copy(exec, second, first);
  EXPECT_EQ(plain::distance(array_from(second), array_from(first)), 0);
}

using Compression = Copy;

TEST_F(Compression, HoldsSingularMatricesInEightReals) {
  for (const plain::Matrix& matrix : singular_su3()) {
    // −1 times a matrix is held with its sign in the conventions, or in a ninth real.
    const plain::Links links(extents, 4, matrix);
    const plain::Links negated(extents, 4, -1.0 * matrix);
    using Eight = Compressed<double, 8>;
    EXPECT_LE(plain::distance(array_from(copied<Eight>(links)), links), 4 * epsilon);
    EXPECT_LE(plain::distance(array_from(copied<Eight>(negated, {.scale = -1})), negated),
              4 * epsilon);
    EXPECT_LE(plain::distance(array_from(copied<Compressed<double, 9>>(negated)), negated),
              4 * epsilon);
  }
}

TEST_F(Compression, HoldsTheLongLinksOfTheFreeField) {
  constexpr double naik_epsilon = -0.16875;
  const plain::Links free = plain::with_phases({extents, 4, plain::unit_matrix()});
  plain::Links long_links = free;
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      long_links(x, mu) = -(1 + naik_epsilon) / 24 * free(x, mu) * free(plain::shifted(x, mu), mu) *
                          free(plain::shifted(x, mu, 2), mu);
    }
  }
  LinkConventions conventions = staggered;
  conventions.hops = 3;
  conventions.scale = -0.83125 / 24;
  const double bound = 4 * epsilon / 24;
  EXPECT_LE(plain::distance(array_from(copied<Compressed<double, 8>>(long_links, conventions)),
                            long_links),
            bound);
  EXPECT_LE(plain::distance(array_from(copied<Compressed<double, 9>>(long_links, conventions)),
                            long_links),
            bound);

  // With one hop, the last two slices but one have the wrong sign.
  conventions.hops = 1;
  EXPECT_THAT([&] { (copied<Compressed<double, 8>>(long_links, conventions)); },
              refuses("96 links do not fit"));
}

TEST_F(Compression, RefusesOneBadLinkOnAllRanksAndKeepsTheField) {
  const auto links = unitary_links(extents);
  const auto field = copied<Compressed<double, 8>>(links);
  const auto before = array_from(field);
  for (const plain::Matrix& misfit :
       {plain::diagonal(1, 1, std::polar(1.0, 1e-9)), 1.000000001 * plain::unit_matrix(),
        plain::diagonal(1, 1, std::nan("")), plain::Matrix{}}) {
    plain::Links spoilt(extents, 4, plain::unit_matrix());
    spoilt({5, 3, 1, 11}, 2) = misfit;
    EXPECT_THAT([&] { copy(exec, field, field_from<LinkField<double>>(spoilt, lattice)); },
                refuses("copy: 1 links do not fit in 8 reals"));
  }
  EXPECT_EQ(plain::distance(array_from(field), before), 0);
}

TEST_F(Compression, JudgesLinksAlikeAtAnyScale) {
  using Format = Compressed<float, 12>;
  for (const double scale : {1e-30, 1e30}) {
    const LinkConventions conventions{.scale = scale};
    const auto su3 = with_conventions(unitary_links(extents), conventions);
    const auto u3 = with_conventions(unitary_links(extents, true), conventions);
    EXPECT_LE(plain::distance(array_from(copied<Format>(su3, conventions)), su3), 5e-7 * scale);
    EXPECT_THAT([&] { copied<Format>(u3, conventions); }, refuses("do not fit in 12 reals"));
  }
}

TEST_F(Compression, ChecksLinksWhoseConventionsChange) {
  using Links = LinkField<Compressed<double, 8>>;
  const auto bare = copied<Compressed<double, 8>>(unitary_links(extents));
  EXPECT_THAT([&] { copy(exec, Links(exec, lattice, {.conventions = staggered}), bare); },
              refuses("correct the conventions"));
  EXPECT_THAT(
      [&] { copy(exec, LinkField<double>(exec, lattice, {.conventions = staggered}), bare); },
      refuses("use apply_conventions"));
}

TEST_F(Compression, TakesOnConventions) {
  const auto links = unitary_links(extents);
  const LinkField<Compressed<float, 12>> phased(exec, lattice, {.conventions = staggered});
  apply_conventions(exec, phased, field_from<LinkField<double>>(links, lattice));
  EXPECT_LE(plain::distance(array_from(phased), plain::with_phases(links)),
            4 * std::numeric_limits<float>::epsilon());
}

TEST(HalfPrecision, ScalesEachValueByItself) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const DefaultSpace exec;
  auto values = plain::random_vectors(extents, 1, 7);
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    values.values[i] = (i % 7 == 0 ? 0 : std::pow(10.0, i % 61 - 30.0)) * values.values[i];
  }
  values.values[1].entries[1] = std::nan("");
  const VectorField<Half> half(exec, lattice);
  copy(exec, half, field_from<VectorField<double>>(values, lattice));

  const auto stored = array_from(half);
  EXPECT_TRUE(is_not_a_number(stored.values[1]));
  int wrong = 0;
  for (std::size_t i = 2; i < values.values.size(); ++i) {
    const plain::Vector error = stored.values[i] + -1.0 * values.values[i];
    const double size = std::sqrt(dot(values.values[i], values.values[i]).real());
    for (const plain::Number& entry : error.entries) {
      if (!(std::abs(entry) <= size / 32767)) ++wrong;
    }
  }
  EXPECT_EQ(wrong, 0);
}

TEST(Conventions, AreAppliedAndTakenOff) {
  const DefaultSpace exec;
  // On two time slices, a long link can cross the boundary twice.
  for (const plain::Site& size : {extents, plain::Site{4, 6, 12, 2}}) {
    const auto links = unitary_links(size);
    const LinkConventions long_links{true, TimeBoundary::antiperiodic, 4, -0.5, 3};
    for (const Lattice& lattice : every_decomposition(size)) {
      SCOPED_TRACE(describe(lattice));
      const auto bare = field_from<LinkField<double>>(links, lattice);
      const LinkField<double> phased(exec, lattice, {.conventions = staggered});
      const LinkField<double> scaled(exec, lattice, {.conventions = long_links});
      apply_conventions(exec, phased, bare);
      apply_conventions(exec, scaled, phased);
      EXPECT_EQ(local_distance(phased, Mirror(phased), plain::with_phases(links)), 0);
      EXPECT_EQ(local_distance(scaled, Mirror(scaled), with_conventions(links, long_links)), 0);
    }
  }
}

}  // namespace
}  // namespace quarkos::test::copy_tests
