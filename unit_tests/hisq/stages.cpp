// The path sums and the three force stages, for any weights and for links that are not unitary.

#include <quarkos/hisq/smearing.hpp>

#include <limits>

#include "support/fields.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test::stages_tests {
namespace {

constexpr plain::Site extents{2, 4, 6, 8};
constexpr PathWeights any_weights{0.9, -0.35, -0.21, 0.13, -0.057, -0.17};

/// Inputs, and every result from the paths one by one.
struct Case {
  PathWeights weights;
  plain::Links links, outer, start, fat, naik, staples, naik_force;

  explicit Case(const plain::Site& size, const PathWeights& weights = any_weights)
      : weights(weights),
        links(plain::random_matrices(size, 4, 1)),
        outer(plain::random_matrices(size, 4, 2)),
        start(plain::random_matrices(size, 4, 3)),
        fat(plain::fat_links(links, weights)),
        naik(plain::long_links(links, weights)),
        staples(plain::staples_force(links, outer, weights)),
        naik_force(plain::long_link_force(links, outer, weights)) {
    for (std::size_t i = 0; i < start.values.size(); ++i) {
      staples.values[i] = staples.values[i] + start.values[i];
      naik_force.values[i] = naik_force.values[i] + start.values[i];
    }
  }
};

const Case& usual_case() {
  static const Case usual(extents);
  return usual;
}

template <class T>
class Stages : public testing::Test {
 protected:
  using Links = LinkField<typename T::Real, typename T::Space>;

  static void expect_path_results(const Case& expected, const Lattice& lattice,
                                  const FieldOptions& inputs = {},
                                  const FieldOptions& outputs = {}) {
    SCOPED_TRACE(describe(lattice));
    constexpr double tolerance = T::tolerance(1e-13, 2e-5);
    Smearing<typename T::Real, typename T::Space> plan(typename T::Exec{}, lattice,
                                                       {.borders_are_filled = true});
    const auto links = field_from<Links>(expected.links, lattice, inputs);
    const auto outer = field_from<Links>(expected.outer, lattice, inputs);
    const auto start = [&] { return field_from<Links>(expected.start, lattice, outputs); };

    Links out = start();
    plan.fat_links(out, links, expected.weights);
    EXPECT_LE(distance(array_from(out), expected.fat), tolerance);
    plan.long_links(out, links, expected.weights);
    EXPECT_LE(distance(array_from(out), expected.naik), tolerance);
    out = start();
    plan.add_staples_force(out, links, outer, expected.weights);
    EXPECT_LE(distance(array_from(out), expected.staples), tolerance);
    out = start();
    plan.add_long_link_force(out, links, outer, expected.weights);
    EXPECT_LE(distance(array_from(out), expected.naik_force), tolerance);
  }
};
TYPED_TEST_SUITE(Stages, Targets, );

TYPED_TEST(Stages, EqualThePathsWalkedOneByOne) {
  for (const Lattice& lattice : every_decomposition(extents)) {
    this->expect_path_results(usual_case(), lattice);
  }
}

TYPED_TEST(Stages, KeepFourDifferentExtentsApart) {
  static const Case larger({10, 6, 4, 8});
  this->expect_path_results(larger, Lattice({10, 6, 4, 8}, MPI_COMM_WORLD));
}

TYPED_TEST(Stages, ServeSplitAxesWhoseSitesFillAllLanesOrLeaveSomeIdle) {
  static const Case whole({4, 8, 4, 4});
  static const Case ragged({6, 6, 10, 2});
  for (const Case* each : {&whole, &ragged}) {
    const Lattice lattice(coords_of(each->links.extents), MPI_COMM_SELF,
                          {.forced_halos = {Axis::x, Axis::y, Axis::z, Axis::t},
                           .context = std::make_shared<Context>(ContextOptions{.tuning = false})});
    this->expect_path_results(*each, lattice);
  }
}

TYPED_TEST(Stages, TakeFieldsWithAnyBorder) {
  const auto lattices = every_decomposition(extents);
  for (const Lattice& lattice : {lattices.front(), lattices.back()}) {
    this->expect_path_results(usual_case(), lattice, {.border = lattice.border(2)});
    this->expect_path_results(usual_case(), lattice, {.border = {3, 2, 4, 2}},
                              {.border = {1, 0, 2, 3}});
    this->expect_path_results(usual_case(), lattice, {.border = {1, 1, 1, 1}});
  }
}

using DoubleStages = Stages<Target<double, DefaultSpace>>;

TEST_F(DoubleStages, ReadAnInputsBorderOnlyIfToldThatItIsFilled) {
  const DefaultSpace exec;
  const Lattice lattice = every_decomposition(extents).back();
  const auto links = field_from<Links>(usual_case().links, lattice, {.border = lattice.border(2)});
  const Links unfilled(exec, lattice, links.options());
  copy(exec, unfilled, links);
  const Links out(exec, lattice);
  Smearing<double>(exec, lattice).fat_links(out, unfilled, any_weights);
  EXPECT_LE(distance(array_from(out), usual_case().fat), 1e-13);
  Smearing<double>(exec, lattice, {.borders_are_filled = true})
      .fat_links(out, unfilled, any_weights);
  EXPECT_GT(distance(array_from(out), usual_case().fat), 0.01);
}

TEST_F(DoubleStages, SmearUnitaryLinksWithFewerProducts) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const plain::Links unitary = plain::random_su3(extents, 4, 1);
  constexpr PathWeights weights{0.9, -0.35, 0.21, 0.13, -0.057, -0.17};
  const Links out(exec, lattice);
  const auto flops = [&](bool promised) {
    const double before = lattice.context()->work().flops;
    Smearing<double>(exec, lattice, {.links_are_unitary = promised})
        .fat_links(out, field_from<Links>(unitary, lattice), weights);
    EXPECT_LE(distance(array_from(out), plain::fat_links(unitary, weights)), 1e-13);
    return lattice.context()->work().flops - before;
  };
  EXPECT_LT(flops(true), 0.85 * flops(false));
  Smearing<double> promised(exec, lattice, {.links_are_unitary = true});
  const Links scaled(exec, lattice, {.conventions = {.anisotropy = 2}});
  EXPECT_THAT([&] { promised.fat_links(out, scaled, weights); }, refuses("promised unitary"));
}

TEST_F(DoubleStages, HoldWithAnyWeightsZero) {
  const Lattice lattice({2, 6, 4, 2}, MPI_COMM_WORLD);
  for (const PathWeights& weights : {PathWeights{},
                                     {.one_link = 1},
                                     {.three_link = 1},
                                     {.five_link = 1},
                                     {.seven_link = 0.1},
                                     {.lepage = 1},
                                     {.three_link = 0.3, .seven_link = 0.1},
                                     {.five_link = 0.3, .seven_link = 0.1}}) {
    expect_path_results(Case({2, 6, 4, 2}, weights), lattice);
  }
}

TEST_F(DoubleStages, ForceIsTheDerivativeOfTheSmearing) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const Case& in = usual_case();
  const plain::Links direction = plain::random_matrices(extents, 4, 4);
  const auto signed_trace = [](const plain::Links& a, const plain::Links& b) {
    double sum = 0;
    for (const plain::Site& x : plain::all_sites(extents)) {
      for (int mu = 0; mu < 4; ++mu)
        sum += plain::parity_sign(x) * trace(a(x, mu) * b(x, mu)).real();
    }
    return sum;
  };

  Smearing<double> plan(exec, lattice);
  for (const PathWeights& weights : {any_weights,
                                     {.five_link = 0.3, .seven_link = 0.1},
                                     {.three_link = 0.3, .seven_link = 0.1}}) {
    const auto action = [&](double h) {
      plain::Links moved = in.links;
      for (std::size_t i = 0; i < moved.values.size(); ++i) {
        moved.values[i] = moved.values[i] + h * direction.values[i];
      }
      const Links fat(exec, lattice);
      plan.fat_links(fat, field_from<Links>(moved, lattice), weights);
      return signed_trace(in.outer, array_from(fat));
    };
    const Links force(exec, lattice);
    plan.add_staples_force(force, field_from<Links>(in.links, lattice),
                           field_from<Links>(in.outer, lattice), weights);
    // Extrapolating to sixth order allows steps at which rounding does not show.
    const double expected =
        (16 * plain::derivative(action, 4e-3) - plain::derivative(action, 8e-3)) / 15;
    EXPECT_NEAR(signed_trace(array_from(force), direction), expected, 1e-10 * std::abs(expected));
  }
}

TYPED_TEST(Stages, CompletionIsTheSignedTracelessAntiHermitianPart) {
  using Links = typename TestFixture::Links;
  const Case& in = usual_case();
  plain::Links expected = in.outer;
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      expected(x, mu) =
          plain::parity_sign(x) * traceless_antihermitian(in.links(x, mu) * in.outer(x, mu));
    }
  }
  for (const Lattice& lattice : every_decomposition(extents)) {
    const auto force = field_from<Links>(in.outer, lattice, {.border = {0, 1, 2, 0}});
    Smearing<typename TypeParam::Real, typename TypeParam::Space>({}, lattice)
        .complete_force(force, field_from<Links>(in.links, lattice));
    EXPECT_LE(distance(array_from(force), expected), TypeParam::tolerance(1e-15, 3e-7));
  }
}

TEST_F(DoubleStages, TakeCompressedLinks) {
  const DefaultSpace exec;
  const Lattice lattice = every_decomposition(extents).back();
  const plain::Links phased = with_phases(plain::random_su3(extents, 4, 5));
  const auto full = field_from<Links>(phased, lattice);
  const auto compressed = field_from<LinkField<Compressed<double, 12>>>(
      phased, lattice, {.conventions = {true, TimeBoundary::antiperiodic}});
  const auto outer = field_from<Links>(usual_case().outer, lattice);

  Smearing<double> plan(exec, lattice);
  const auto all_stages = [&](const auto& links) {
    const Links out(exec, lattice);
    plan.fat_links(out, links, any_weights);
    plan.add_staples_force(out, links, outer, any_weights);
    plan.add_long_link_force(out, links, outer, any_weights);
    plan.complete_force(out, links);
    return array_from(out);
  };
  EXPECT_LE(distance(all_stages(compressed), all_stages(full)), 1e-13);
}

TEST_F(DoubleStages, KeepAtMostFourScratchMatricesASite) {
  const Lattice lattice({16, 16, 16, 16}, MPI_COMM_SELF);
  const std::size_t limit = 4 * lattice.volume() * sizeof(ColorMatrix<double>);
  EXPECT_LE(Smearing<double>({}, lattice).scratch_bytes(), limit);
  EXPECT_LE((Smearing<double, IfCompiled<OtherSpace>>({}, lattice).scratch_bytes()), limit);
}

TEST_F(DoubleStages, RefuseBadArguments) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Smearing<double> plan(exec, lattice);
  const Links a(exec, lattice);
  const Links b(exec, lattice);
  const Links even(exec, lattice, {.parity = Parity::even});
  const Links foreign(exec, Lattice(coords_of(extents), MPI_COMM_WORLD));
  const PathWeights broken{.lepage = std::numeric_limits<double>::quiet_NaN()};
  EXPECT_THAT([&] { plan.fat_links(a, a, any_weights); }, refuses("output is also an input"));
  EXPECT_THAT([&] { plan.add_staples_force(a, b, a, any_weights); }, refuses("also an input"));
  EXPECT_THAT([&] { plan.long_links(a, even, any_weights); }, refuses("only the even sites"));
  EXPECT_THAT([&] { plan.complete_force(a, foreign); }, refuses("another Lattice"));
  EXPECT_THAT([&] { plan.fat_links(a, b, broken); }, refuses("path weight is nan"));
}

}  // namespace
}  // namespace quarkos::test::stages_tests
