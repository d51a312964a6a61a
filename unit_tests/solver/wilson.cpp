#include <quarkos/solver/wilson.hpp>

#include "solver/residual.hpp"
#include "support/wilson_actions.hpp"

namespace quarkos::test::wilson_tests {
namespace {

constexpr plain::Site extents{4, 2, 6, 4};

template <class T>
class WilsonSolve : public testing::Test {
 protected:
  using Spinors = SpinorField<typename T::Real>;

  /// Solves twice, the second time from the solution.
  plain::Spinors solve(const SampleAction& sample, const Lattice& lattice,
                       Checkerboarding checkerboarding = Checkerboarding::four_dimensional) const {
    SCOPED_TRACE(sample.name);
    const auto field = field_from<LinkField<double>>(links, lattice);
    WilsonDirac<typename T::Real> dirac({}, field, sample.action);
    WilsonDirac<typename T::Sloppy> sloppy({}, field, sample.action);
    WilsonSolver solver(dirac, sloppy);
    const FieldOptions shape{.components = sample.components};
    const auto b = plain::random_spinors(extents, sample.components, 2);
    const auto source = field_from<Spinors>(b, lattice, shape);
    const Spinors x(DefaultSpace{}, lattice, shape);

    const SolverReport result =
        solver.solve(x, source, checkerboarding, {.tolerance = T::tolerance});
    EXPECT_LE(result.residual, T::tolerance);
    EXPECT_NEAR(relative_residual(sample.matrix(links, array_from(x)), b), result.residual,
                T::slack);
    EXPECT_EQ(solver.solve(x, source, {.tolerance = T::tolerance, .use_guess = true}).iterations,
              0);
    plain::Spinors solution = array_from(x);
    EXPECT_THROW(solver.solve(x, source, {.max_iterations = 2}), NotConverged);
    return solution;
  }

  plain::Links links = plain::random_su3(extents, 4, 1, 4);
};
TYPED_TEST_SUITE(WilsonSolve, Mixes, );

TYPED_TEST(WilsonSolve, EveryActionMeetsTheToleranceOnTheFullLattice) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  for (const SampleAction& sample : sample_actions()) this->solve(sample, lattice);
  this->solve(sample_actions().back(), lattice, Checkerboarding::five_dimensional);
}

TYPED_TEST(WilsonSolve, EachSourceOfEachShiftMeetsTheTolerance) {
  using Spinors = typename TestFixture::Spinors;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const auto field = field_from<LinkField<double>>(this->links, lattice);
  for (const SampleAction& sample : {sample_actions().at(1), sample_actions().at(2)}) {
    SCOPED_TRACE(sample.name);
    WilsonDirac<typename TypeParam::Real> dirac({}, field, sample.action);
    WilsonDirac<typename TypeParam::Sloppy> sloppy({}, field, sample.action);
    WilsonSolver solver(dirac, sloppy);
    // Of four components, the first two are zero or tiny.
    plain::Spinors b = plain::random_spinors(extents, 4, 3);
    for (const plain::Site& x : plain::all_sites(extents)) {
      b(x, 0) = {};
      b(x, 1) = 0x1p-40 * b(x, 1);
    }
    const SolverOptions options{.tolerance = TypeParam::tolerance};
    const auto expect_solved = [&](const plain::Spinors& image, const plain::Spinors& source) {
      for (int c = 1; c < 4; ++c) {
        EXPECT_LE(
            relative_residual(component(image, c), component(source, c)),
            1.5 * (TypeParam::tolerance + TypeParam::slack));  // one flavour may hold a pair's
      }
    };
    const Spinors x(DefaultSpace{}, lattice, {.components = 4});
    EXPECT_EQ(
        solver.solve(x, field_from<Spinors>(b, lattice, x.options()), options).residuals.size(),
        4 / sample.components);
    expect_solved(sample.matrix(this->links, array_from(x)), b);

    const FieldOptions odd{.parity = Parity::odd, .components = 4};
    const auto fresh = [&] { return Spinors(DefaultSpace{}, lattice, odd); };
    const std::vector<Shifted<Spinors>> systems{{fresh(), 0.5}, {fresh(), 0}, {fresh(), 0.02}};
    solver.solve_shifted(systems, field_from<Spinors>(b, lattice, odd), options);
    for (const auto& system : systems) {
      const Spinors between = fresh();
      const Spinors image = fresh();
      dirac.apply_schur(between, system.x, Dagger::yes);
      dirac.apply_schur(image, between);
      expect_solved(added(array_from(image), system.shift, array_from(system.x)), on_parity(b, 1));
    }
    EXPECT_THAT([&] { solver.solve_shifted(systems, x); }, refuses("must hold one parity"));
  }
}

TYPED_TEST(WilsonSolve, HasTheSameBitsOnEveryGrid) {
  const SampleAction doublet = sample_actions().at(2);
  const plain::Spinors alone = this->solve(doublet, Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_TRUE(this->solve(doublet, lattice).values == alone.values) << describe(lattice);
  }
}

}  // namespace
}  // namespace quarkos::test::wilson_tests
