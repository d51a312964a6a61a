// ConjugateGradients with operators whose spectra are known.

#include <gmock/gmock.h>

#include <quarkos/solver/conjugate_gradients.hpp>

#include "field/samples.hpp"
#include "solver/diagonal.hpp"
#include "solver/residual.hpp"
#include "support/plain_wilson.hpp"

namespace quarkos::test::own_operator_tests {

namespace {

constexpr plain::Site extents{4, 6, 2, 6};

template <class T>
class OwnOperator : public testing::Test {
 protected:
  using Vector = VectorField<typename T::Real>;

  std::int64_t calls_of(const std::string& kernel) const {
    for (const KernelProfile& profile : lattice.context()->profile()) {
      if (profile.name == kernel) return profile.calls;
    }
    return 0;
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(extents),
                  MPI_COMM_WORLD,
                  {.context = std::make_shared<Context>(ContextOptions{.profile = true})}};
  Diagonal<Vector> matrix;
  Diagonal<VectorField<typename T::Sloppy>> sloppy;
  ConjugateGradients<Vector, VectorField<typename T::Sloppy>> solver{exec, lattice, matrix, sloppy};
};
TYPED_TEST_SUITE(OwnOperator, Mixes, );

TYPED_TEST(OwnOperator, SharesEachKernelOfAnIterationAmongAllShiftsAndSources) {
  using Vector = typename TestFixture::Vector;
  const FieldOptions five{.components = 5};
  const plain::Vectors b = plain::random_vectors(extents, 5, 1);
  std::vector<Shifted<Vector>> systems;
  for (const double shift : {3.0, 0.0, 0.5})
    systems.push_back({Vector(this->exec, this->lattice, five), shift});
  const SolverReport result = this->solver.solve_shifted(
      systems, field_from<Vector>(b, this->lattice, five), {.tolerance = TypeParam::tolerance});
  for (int i = 0; i < 15; ++i) {
    const auto image = this->matrix.of(array_from(systems[i / 5].x), systems[i / 5].shift);
    EXPECT_NEAR(relative_residual(component(image, i % 5), component(b, i % 5)),
                result.residuals.at(i), TypeParam::slack);
  }
  EXPECT_LE(result.residual, TypeParam::tolerance);
  EXPECT_EQ(std::ssize(this->sloppy.widths), result.iterations);
  EXPECT_EQ(this->calls_of("quarkos::solver::products"), result.iterations);
  EXPECT_EQ(this->calls_of("quarkos::solver::step"), result.iterations);
  // A GPU that is the only rank moves the followers with the leaders, except before an update.
  if (!detail::is_host<DefaultSpace> && world_size() == 1) {
    EXPECT_LE(this->calls_of("quarkos::solver::follow"), result.reliable_updates);
  } else {
    EXPECT_THAT(this->calls_of("quarkos::solver::follow"),
                testing::AllOf(testing::Gt(0), testing::Le(result.iterations)));
  }
  // The ten larger shifts are checked five or six at a time.
  EXPECT_LE(std::ssize(this->matrix.widths), result.reliable_updates + 3);
}

TYPED_TEST(OwnOperator, AConvergedShiftGoesOnImprovingIfAskedTo) {
  using Vector = typename TestFixture::Vector;
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 1), this->lattice);
  const auto solved = [&](bool drop) {
    return this->solver.solve_shifted(
        {{Vector(this->exec, this->lattice), 0}, {Vector(this->exec, this->lattice), 3, 0.3}}, b,
        {.tolerance = 1e-3, .drop_converged_shifts = drop});
  };
  const SolverReport dropping = solved(true);
  const SolverReport keeping = solved(false);
  EXPECT_GT(dropping.residuals[1], 1e-3);
  EXPECT_LT(keeping.residuals[1], keeping.residuals[0] / 2);
  EXPECT_EQ(keeping.iterations, dropping.iterations);
}

/// Leaves the odd sites of its result alone.
template <class F>
struct OnEvenSites {
  using field_type = F;

  void apply(const F& out, const F& in) const {
    for_each_site(DefaultSpace{}, "diagonal",
                  all_indices(out.lattice(), out.components(), Parity::even), write(out), read(in),
                  Diagonal<F>{}.factors);
  }
};

TYPED_TEST(OwnOperator, MayWriteOnlySomeSites) {
  using Vector = typename TestFixture::Vector;
  // No lane is idle at these extents.
  const plain::Site sides{4, 4, 4, 4 * world_size()};
  const Lattice full(coords_of(sides), MPI_COMM_WORLD, {.grid = {1, 1, 1, world_size()}});
  OnEvenSites<Vector> exact;
  OnEvenSites<VectorField<typename TypeParam::Sloppy>> rough;
  ConjugateGradients masked(this->exec, full, exact, rough);
  const plain::Vectors b = plain::random_vectors(sides, 1, 3);
  const Vector x(this->exec, full);
  masked.solve_shifted({{x, 1.0}}, field_from<Vector>(b, full),
                       {.tolerance = TypeParam::tolerance});
  const plain::Vectors solution = array_from(x);
  plain::Vectors image = this->matrix.of(solution, 1);
  for (const plain::Site& site : plain::all_sites(sides)) {
    if (plain::parity_sign(site) < 0) image(site) = solution(site);
  }
  EXPECT_LE(relative_residual(image, b), TypeParam::tolerance + TypeParam::slack);
}

TYPED_TEST(OwnOperator, DropsSourcesAsTheyConverge) {
  using Vector = typename TestFixture::Vector;
  // Source c lives on so many time slices, and so has that share of the eigenvalues. The first is
  // an eigenvector.
  const FieldOptions six{.components = 6};
  plain::Vectors b = plain::random_vectors(extents, 6, 2);
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int c = 0; c < 6; ++c) {
      if (x[3] < 5 - c || (c == 0 && x[0] + x[1] > 0)) b(x, c) = {};
    }
  }
  const Vector x(this->exec, this->lattice, six);
  const SolverReport result = this->solver.solve(x, field_from<Vector>(b, this->lattice, six),
                                                 {.tolerance = TypeParam::tolerance});
  const plain::Vectors image = this->matrix.of(array_from(x), 0);
  for (int c = 0; c < 6; ++c) {
    EXPECT_LE(relative_residual(component(image, c), component(b, c)),
              TypeParam::tolerance + TypeParam::slack);
  }
  const std::vector<int>& widths = this->sloppy.widths;
  EXPECT_TRUE(std::ranges::is_sorted(widths, std::greater{}));
  EXPECT_GT(std::ranges::count(widths, 1), result.iterations / 2);
}

TYPED_TEST(OwnOperator, EndsAtOnceForAMultipleOfTheIdentity) {
  using Vector = typename TestFixture::Vector;
  this->matrix.factors = this->sloppy.factors = {2, 0};
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 3), this->lattice);
  const Vector x(this->exec, this->lattice);
  const Vector y(this->exec, this->lattice);
  EXPECT_LE(this->solver.solve_shifted({{x, 0}, {y, 6}}, b).iterations, 6);
  EXPECT_LE(distance(this->matrix.of(array_from(y), 6), array_from(b)), 10 * TypeParam::tolerance);
}

TYPED_TEST(OwnOperator, RefusesOneThatIsNotPositive) {
  using Vector = typename TestFixture::Vector;
  this->matrix.factors = this->sloppy.factors = {-9, 0.125};
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 4), this->lattice);
  EXPECT_THAT([&] { this->solver.solve(Vector(this->exec, this->lattice), b); },
              testing::Throws<NotConverged>(
                  testing::Property(&NotConverged::cause, NotConverged::Cause::not_finite)));
}

#if QUARKOS_ENABLE_WILSON
TEST(OwnSpinorOperator, TakesComponentsApartOrTogether) {
  using Spinors = SpinorField<double>;
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const FieldOptions two{.parity = Parity::odd, .components = 2};
  const auto b = field_from<Spinors>(plain::random_spinors(extents, 2, 5), lattice, two);
  const auto expect_residuals = [&](auto matrix, auto sloppy, std::size_t count) {
    const std::vector<Shifted<Spinors>> systems{{{exec, lattice, two}, 1},
                                                {{exec, lattice, two}, 0}};
    const SolverReport result =
        ConjugateGradients(exec, lattice, matrix, sloppy).solve_shifted(systems, b);
    EXPECT_EQ(result.residuals.size(), count);
    for (const auto& [x, shift, tolerance] : systems)
      EXPECT_LE(relative_residual(matrix.of(array_from(x), shift), array_from(b)), 1e-10);
  };
  expect_residuals(Diagonal<Spinors>{}, Diagonal<SpinorField<float>>{}, 4);
  expect_residuals(Diagonal<Spinors, true>{}, Diagonal<SpinorField<Half>, true>{}, 2);
}
#endif

}  // namespace
}  // namespace quarkos::test::own_operator_tests
