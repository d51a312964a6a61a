#include <quarkos/solver/wilson.hpp>

#include "solver/residual.hpp"
#include "support/wilson_actions.hpp"

namespace quarkos::test {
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

using DoubleWilsonSolve = WilsonSolve<Mix<double, double>>;

TEST_F(DoubleWilsonSolve, HasTheSameBitsOnEveryGrid) {
  const SampleAction doublet = sample_actions().at(2);
  const plain::Spinors alone = solve(doublet, Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& lattice : every_decomposition(extents)) {
    EXPECT_TRUE(solve(doublet, lattice).values == alone.values) << describe(lattice);
  }
}

}  // namespace
}  // namespace quarkos::test
