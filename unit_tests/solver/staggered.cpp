#include <quarkos/solver/staggered.hpp>

#include "field/samples.hpp"
#include "solver/residual.hpp"
#include "support/plain_hisq.hpp"
#include "support/reference.hpp"

namespace quarkos::test::staggered_tests {
namespace {

using Cause = NotConverged::Cause;

constexpr plain::Site extents{4, 6, 2, 6};
constexpr double mass = 0.1;
constexpr double shift = 4 * mass * mass;

template <class T>
class StaggeredSolve : public testing::Test {
 protected:
  using Vector = VectorField<typename T::Real>;

  template <class Format>
  StaggeredDslash<Format> dslash_on(const Lattice& on) const {
    return {{}, field_from<LinkField<double>>(fat, on), field_from<LinkField<double>>(naik, on)};
  }

  plain::Vectors schur(const plain::Vectors& x, double by) const {
    return added(added(x, by - 1, x), -1, plain::dslash(fat, naik, plain::dslash(fat, naik, x)));
  }

  DefaultSpace exec;
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  plain::Links fat = with_phases(plain::random_su3(extents, 4, 1, 2));
  plain::Links naik = with_conventions(plain::random_su3(extents, 4, 2),
                                       {.staggered_phases = true, .scale = -1.0 / 24});
  StaggeredDslash<typename T::Real> dslash = dslash_on<typename T::Real>(lattice);
  StaggeredDslash<typename T::Sloppy> sloppy = dslash_on<typename T::Sloppy>(lattice);
  StaggeredSolver<typename T::Real, typename T::Sloppy> solver{dslash, sloppy};
};
TYPED_TEST_SUITE(StaggeredSolve, Mixes, );

TYPED_TEST(StaggeredSolve, EachSourceMeetsTheToleranceOnTheFullLattice) {
  using Vector = typename TestFixture::Vector;
  // A noise, a tiny point on an odd site, and nothing.
  plain::Vectors b = plain::random_vectors(extents, 3, 3);
  for (const plain::Site& x : plain::all_sites(extents)) b(x, 1) = b(x, 2) = {};
  b({1, 0, 0, 0}, 1).entries[2] = 0x1p-80;
  const auto x = field_from<Vector>({extents, 3, not_a_number<plain::Vector>()}, this->lattice,
                                    {.components = 3});
  const SolverReport result =
      this->solver.solve(x, field_from<Vector>(b, this->lattice, {.components = 3}), mass,
                         {.tolerance = TypeParam::tolerance});
  const plain::Vectors solution = array_from(x);
  for (const int c : {0, 1}) {
    const plain::Vectors one = component(solution, c);
    const double residual = relative_residual(
        added(plain::dslash(this->fat, this->naik, one), 2 * mass, one), component(b, c));
    EXPECT_LE(result.residuals.at(c), TypeParam::tolerance);
    EXPECT_NEAR(result.residuals.at(c), residual, TypeParam::slack);
  }
  EXPECT_EQ(distance(component(solution, 2), component(b, 2)), 0);
}

TYPED_TEST(StaggeredSolve, SchurSolveKeepsTheOtherParityAndUsesAGuess) {
  using Vector = typename TestFixture::Vector;
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 4), this->lattice,
                                    {.parity = Parity::odd});
  const auto x = field_from<Vector>(plain::random_vectors(extents, 1, 5), this->lattice);
  const plain::Vectors before = array_from(x);
  const int rough =
      this->solver.solve_schur(x, b, Parity::odd, shift, {.tolerance = 1e-3}).iterations;
  SolverOptions options{.tolerance = TypeParam::tolerance, .use_guess = true};
  const SolverReport result = this->solver.solve_schur(x, b, Parity::odd, shift, options);
  EXPECT_EQ(distance(on_parity(array_from(x), 0), on_parity(before, 0)), 0);
  EXPECT_NEAR(relative_residual(this->schur(on_parity(array_from(x), 1), shift), array_from(b)),
              result.residual, TypeParam::slack);
  EXPECT_EQ(this->solver.solve_schur(x, b, Parity::odd, shift, options).iterations, 0);

  options.use_guess = false;
  const int cold = this->solver.solve_schur(x, b, Parity::odd, shift, options).iterations;
  EXPECT_LT(result.iterations, cold);
  EXPECT_LT(rough, cold);
  // The mix costs few extra iterations.
  EXPECT_LE(
      cold,
      1.5 *
          StaggeredSolver(this->dslash).solve_schur(x, b, Parity::odd, shift, options).iterations);
}

TYPED_TEST(StaggeredSolve, EachShiftedSolutionEqualsASeparateSolve) {
  using Vector = typename TestFixture::Vector;
  const FieldOptions even{.parity = Parity::even};
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 6), this->lattice, even);
  const auto fresh = [&] { return Vector(this->exec, this->lattice, even); };
  const std::vector<ShiftedSystem<typename TypeParam::Real>> systems{
      {fresh(), 0.7}, {fresh(), shift}, {fresh(), 300}, {fresh(), 0.06, 1e-3}, {fresh(), 0.7}};
  const SolverOptions options{.tolerance = TypeParam::tolerance};
  const SolverReport together = this->solver.solve_shifted(systems, b, Parity::even, options);
  int slowest = 0;
  for (std::size_t k = 0; k < systems.size(); ++k) {
    const double tolerance = systems[k].tolerance.value_or(*options.tolerance);
    const Vector alone = fresh();
    slowest = std::max(
        slowest,
        this->solver.solve_schur(alone, b, Parity::even, systems[k].shift, options).iterations);
    // A residual r allows an error of |r| / shift, and |b| is 8.5.
    EXPECT_LE(distance(array_from(systems[k].x), array_from(alone)),
              2 * tolerance * 8.5 / systems[k].shift);
    EXPECT_NEAR(
        relative_residual(this->schur(array_from(systems[k].x), systems[k].shift), array_from(b)),
        together.residuals.at(k), TypeParam::slack);
    EXPECT_LE(together.residuals.at(k), tolerance);
  }
  EXPECT_GT(together.residuals.at(3), 1e-4);
  // In mixed precision each shift is finished alone, in an iteration that starts afresh.
  constexpr bool mixed = !std::is_same_v<typename TypeParam::Real, typename TypeParam::Sloppy>;
  EXPECT_LE(together.iterations, (mixed ? 1.5 : 1.1) * slowest);
}

TYPED_TEST(StaggeredSolve, EveryShiftOfEverySourceMeetsItsTolerance) {
  using Vector = typename TestFixture::Vector;
  constexpr bool in_double = std::is_same_v<typename TypeParam::Real, double>;
  // Smoother links, as those of a hot start have modes too low for the tolerance at any precision.
  this->fat = with_phases(plain::random_su3(extents, 4, 1, 0.3));
  this->naik = with_conventions(plain::random_su3(extents, 4, 2, 0.3),
                                {.staggered_phases = true, .scale = -1.0 / 24});
  this->sloppy = this->template dslash_on<typename TypeParam::Sloppy>(this->lattice);
  this->dslash = this->template dslash_on<typename TypeParam::Real>(this->lattice);
  // A noise, nothing, a huge noise and a tiny point.
  constexpr int sources = 4;
  plain::Vectors b = on_parity(plain::random_vectors(extents, sources, 12), 0);
  for (const plain::Site& x : plain::all_sites(extents)) {
    b(x, 1) = b(x, 3) = {};
    b(x, 2) = (in_double ? 0x1p300 : 0x1p90) * b(x, 2);
  }
  b({1, 1, 0, 0}, 3).entries[0] = in_double ? 0x1p-300 : 0x1p-90;
  const auto source = field_from<Vector>(b, this->lattice, {.components = sources});
  const plain::Vectors before = array_from(source);

  std::vector<ShiftedSystem<typename TypeParam::Real>> systems;
  for (const double m : {0.5, in_double ? 0.001 : 0.1, 20.0, 0.15, 0.15}) {
    // Solutions may differ in their options.
    const FieldOptions options{.parity = m == 20 ? Parity::both : Parity::even,
                               .components = sources};
    systems.push_back({field_from<Vector>({extents, sources, not_a_number<plain::Vector>()},
                                          this->lattice, options),
                       4 * m * m, m == 0.5 ? std::optional(1e-3) : std::nullopt});
  }
  const double tolerance = in_double ? 1e-12 : TypeParam::tolerance;
  const SolverReport result =
      this->solver.solve_shifted(systems, source, Parity::even, {.tolerance = tolerance});
  EXPECT_TRUE(array_from(source).values == before.values);
  auto reported = result.residuals.begin();
  ASSERT_EQ(result.residuals.size(), systems.size() * sources);
  for (const auto& system : systems) {
    const plain::Vectors x = on_parity(array_from(system.x), 0);
    for (int c = 0; c < sources; ++c, ++reported) {
      SCOPED_TRACE(testing::Message() << "shift " << system.shift << ", source " << c);
      EXPECT_LE(*reported, system.tolerance.value_or(tolerance));
      if (c == 1) {
        EXPECT_EQ(distance(component(x, c), component(b, c)), 0);
      } else {
        EXPECT_NEAR(relative_residual(this->schur(component(x, c), system.shift), component(b, c)),
                    *reported, (system.shift < shift ? 10 : 1) * TypeParam::slack);
      }
    }
  }
}

TYPED_TEST(StaggeredSolve, RemembersNothingOfTheLastSolve) {
  using Vector = typename TestFixture::Vector;
  const Vector zero(this->exec, this->lattice);
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 13), this->lattice);
  const std::vector<ShiftedSystem<typename TypeParam::Real>> systems{
      {Vector(this->exec, this->lattice), 1}, {Vector(this->exec, this->lattice), 0.3}};
  const auto solutions_for = [&](const Vector& source) {
    this->solver.solve_shifted(systems, source, Parity::odd);
    return std::pair(array_from(systems[0].x).values, array_from(systems[1].x).values);
  };
  const auto first = solutions_for(b);
  EXPECT_TRUE(solutions_for(zero) == std::pair(array_from(zero).values, array_from(zero).values));
  EXPECT_TRUE(solutions_for(b) == first);
}

TYPED_TEST(StaggeredSolve, FailureIsAnErrorOnAllRanks) {
  using Vector = typename TestFixture::Vector;
  plain::Vectors values = plain::random_vectors(extents, 1, 7);
  const Vector x(this->exec, this->lattice);
  const auto expect_failure = [&](const SolverOptions& options, Cause cause) {
    const auto b = field_from<Vector>(values, this->lattice);
    const std::vector<std::function<void()>> calls{
        [&] { this->solver.solve(x, b, mass, options); },
        [&] { this->solver.solve_schur(x, b, Parity::even, shift, options); },
        [&] {
          this->solver.solve_shifted({{x, shift}}, b, Parity::even, options);
        }};
    for (const auto& call : calls) {
      try {
        call();
        ADD_FAILURE() << "it passed as a success";
      } catch (const NotConverged& failure) {
        EXPECT_EQ(failure.cause(), cause) << failure.what();
        EXPECT_FALSE(failure.report().residual <= options.tolerance.value_or(1e-5));
        EXPECT_LE(failure.report().iterations, cause == Cause::stalled ? 9000 : 5);
      }
    }
  };
  expect_failure({.max_iterations = 5}, Cause::iteration_limit);
  expect_failure({.tolerance = TypeParam::slack * 1e-4}, Cause::stalled);
  expect_failure({.tolerance = 1e-200}, Cause::stalled);
  values.values[0].entries[0] = NAN;
  expect_failure({}, Cause::not_finite);
  values.values[0].entries[0] = 0;
  this->fat.values[0].entries[0] = NAN;
  this->sloppy = this->template dslash_on<typename TypeParam::Sloppy>(this->lattice);
  this->dslash = this->template dslash_on<typename TypeParam::Real>(this->lattice);
  expect_failure({}, Cause::not_finite);
}

TYPED_TEST(StaggeredSolve, HasTheSameBitsAndIterationsOnEveryGrid) {
  using Vector = typename TestFixture::Vector;
  const auto run = [&](const Lattice& on) {
    auto op = this->template dslash_on<typename TypeParam::Real>(on);
    auto low = this->template dslash_on<typename TypeParam::Sloppy>(on);
    const FieldOptions two{.components = 2};
    const auto b = field_from<Vector>(plain::random_vectors(extents, 2, 8), on, two);
    const std::array x{Vector(this->exec, on, two), Vector(this->exec, on, two),
                       Vector(this->exec, on, two)};
    std::vector<double> history;
    const SolverOptions options{
        .tolerance = std::max(1e-8, TypeParam::tolerance),
        .progress = [&](const SolverProgress& progress) { history.push_back(progress.residual); }};
    StaggeredSolver plan(op, low);
    const int iterations =
        plan.solve(x[0], b, 0.3, options).iterations +
        plan.solve_shifted({{x[1], 0.4}, {x[2], 1}}, b, Parity::odd, options).iterations;
    EXPECT_EQ(static_cast<int>(history.size()), iterations);
    return std::tuple(history, array_from(x[0]).values, array_from(x[2]).values);
  };
  const auto alone = run(Lattice(coords_of(extents), MPI_COMM_SELF));
  for (const Lattice& on : every_decomposition(extents))
    EXPECT_TRUE(run(on) == alone) << describe(on);
}

using DoubleSolve = StaggeredSolve<Mix<double, double>>;

TEST_F(DoubleSolve, SolvesTheNaiveOperatorWithANegativeMass) {
  NaiveStaggeredDslash<double> naive(exec, field_from<LinkField<double>>(fat, lattice));
  const plain::Vectors b = plain::random_vectors(extents, 1, 9);
  const Vector x(exec, lattice);
  StaggeredSolver(naive).solve(x, field_from<Vector>(b, lattice), -mass);
  const plain::Vectors solution = array_from(x);
  EXPECT_LE(
      relative_residual(added(plain::dslash(fat, {extents, 4}, solution), -2 * mass, solution), b),
      1e-10);
}

TEST_F(DoubleSolve, SaysSoIfTheSloppyOperatorHasOtherLinks) {
  fat = with_phases(plain::random_su3(extents, 4, 10, 2));
  auto other = dslash_on<float>(lattice);
  const auto b = field_from<Vector>(plain::random_vectors(extents, 1, 11), lattice);
  EXPECT_THAT([&] { StaggeredSolver(dslash, other).solve(Vector(exec, lattice), b, mass); },
              refuses("the same links"));
}

TEST_F(DoubleSolve, RefusesBadArguments) {
  const Vector x(exec, lattice);
  const Vector b(exec, lattice);
  const Vector even(exec, lattice, {.parity = Parity::even});
  EXPECT_THAT([&] { solver.solve(x, x, mass); }, refuses("output is also an input"));
  const auto tiny = field_from<Vector>({extents, 1, plain::Vector{{1e-170}}}, lattice);
  EXPECT_THAT([&] { solver.solve(x, tiny, mass); }, refuses("scale it up"));
  EXPECT_THAT([&] { solver.solve(x, b, 0); }, refuses("not zero"));
  EXPECT_THAT([&] { solver.solve(even, b, mass); }, refuses("holds only the even"));
  EXPECT_THAT([&] { solver.solve(x, b, mass, {.tolerance = lattice.rank() == 0 ? 0 : 1e-5}); },
              refuses("must be positive"));
  EXPECT_THAT([&] { solver.solve_schur(x, b, Parity::both, shift); }, refuses("even or odd"));
  EXPECT_THAT([&] { solver.solve_schur(x, b, Parity::odd, -1); }, refuses("not negative"));
  EXPECT_THAT([&] { solver.solve_shifted({}, b, Parity::odd); }, refuses("no shifts"));
  EXPECT_THAT(
      [&] {
        solver.solve_shifted({{x, 1}, {x, 2}}, b, Parity::odd);
      },
      refuses("give each its own"));
  EXPECT_THAT(
      [&] {
        solver.solve_shifted({{x, 1}, {Vector(exec, lattice), 2}}, b, Parity::odd,
                             {.use_guess = true});
      },
      refuses("start from zero"));
  const auto noise = field_from<Vector>(plain::random_vectors(extents, 1, 14), lattice);
  EXPECT_THAT(
      [&] {
        solver.solve_shifted({{b, 100}, {x, shift}}, noise, Parity::odd, {.max_iterations = 20});
      },
      refuses("the residual for shift 1 is"));
  if (lattice.ranks() > 1) {
    EXPECT_THAT([&] { solver.solve(x, b, 1 + lattice.rank()); }, refuses("differ between ranks"));
  }
}

TEST(SolverReference, MatchesMilcInEachMix) {
  QUARKOS_SKIP_WITHOUT_REFERENCE();
  const DefaultSpace exec;
  const Lattice lattice(coords_of(reference_extents), MPI_COMM_WORLD);
  const auto fat =
      field_from<LinkField<double>>(reference_array<LinkField<double>>("fat"), lattice);
  const auto naik =
      field_from<LinkField<double>>(reference_array<LinkField<double>>("long"), lattice);
  const auto b = field_from<VectorField<double>>(reference_vector(), lattice);
  StaggeredDslash<double> dslash(exec, fat, naik);
  StaggeredDslash<Half> half(exec, fat, naik);
  const auto expect_match = [&](auto solver) {
    const VectorField<double> x(exec, lattice);
    solver.solve_schur(x, b, Parity::even, 4 * 0.05 * 0.05, {.tolerance = 1e-13});
    EXPECT_LE(distance(array_from(x), reference_array<VectorField<double>>("solve")), 1e-10);
  };
  expect_match(StaggeredSolver(dslash));
  expect_match(StaggeredSolver(dslash, half));
}

}  // namespace
}  // namespace quarkos::test::staggered_tests
