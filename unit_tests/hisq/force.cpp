// The whole force.

#include <quarkos/hisq/hisq.hpp>

#include <array>
#include <limits>

#include "support/fields.hpp"
#include "support/plain_hisq.hpp"

namespace quarkos::test::force_tests {
namespace {

constexpr std::array residues{0.7, -0.3, 1.1};
constexpr std::array epsilons{0.0, 0.0, -0.2};

struct Problem {
  plain::Links gauge;
  std::vector<plain::Vectors> vectors;

  explicit Problem(const plain::Site& extents, double roughness = 1)
      : gauge(plain::random_su3(extents, 4, 1, roughness)) {
    for (unsigned k = 0; k < residues.size(); ++k) {
      vectors.push_back(plain::random_vectors(extents, 1, 2 + k));
    }
  }

  /// Φ = 2 Σ_k a_k Re Σ_even X_k† D_k X_k
  double action(const plain::Links& links) const {
    const auto light = plain::hisq_links(links, epsilons[0]);
    const auto heavy = plain::hisq_links(links, epsilons[2]);
    double sum = 0;
    for (std::size_t k = 0; k < vectors.size(); ++k) {
      const auto& smeared = epsilons[k] == 0 ? light : heavy;
      const plain::Vectors hopped = dslash(smeared.fat, smeared.naik, vectors[k]);
      for (const plain::Site& x : plain::all_sites(links.extents)) {
        if (plain::parity_sign(x) > 0)
          sum += 2 * residues[k] * dot(vectors[k](x), hopped(x)).real();
      }
    }
    return sum;
  }
};

template <class T>
struct Solver {
  using Plan = Hisq<typename T::Real, typename T::Space>;
  using Momentum = MomentumField<typename T::Real, typename T::Space>;

  Plan hisq;
  typename Plan::Terms terms;
  Momentum momentum;

  Solver(const Problem& problem, const Lattice& lattice, const HisqOptions& options = {})
      : hisq({}, lattice, options), momentum(typename T::Exec{}, lattice) {
    using Vector = VectorField<typename T::Real, typename T::Space>;
    hisq.smear(field_from<typename Plan::Links>(problem.gauge, lattice));
    for (std::size_t k = 0; k < residues.size(); ++k) {
      terms.push_back({field_from<Vector>(problem.vectors[k], lattice), residues[k], epsilons[k]});
    }
  }

  plain::Links force() {
    hisq.add_force(momentum, terms);
    return array_from(momentum);
  }
};

using DoubleSolver = Solver<Target<double, DefaultSpace>>;
constexpr plain::Site extents{8, 6, 4, 2};

template <class T>
class HisqForce : public testing::Test {};
TYPED_TEST_SUITE(HisqForce, Targets, );

TYPED_TEST(HisqForce, IsTheDerivativeOfAPlainAction) {
  const Problem problem(extents);
  plain::Links direction = plain::random_matrices(extents, 4, 9);
  for (plain::Matrix& a : direction.values) a = traceless_antihermitian(a);
  const auto action = [&](double h) {
    plain::Links moved = problem.gauge;
    for (std::size_t i = 0; i < moved.values.size(); ++i) {
      moved.values[i] = exponential(h * direction.values[i]) * moved.values[i];
    }
    return problem.action(moved);
  };
  static const double expected = plain::derivative(action, 1e-3);

  for (const Lattice& lattice : every_decomposition(extents)) {
    const plain::Links force = Solver<TypeParam>(problem, lattice).force();
    double along_direction = 0;
    for (std::size_t i = 0; i < force.values.size(); ++i) {
      along_direction += trace(direction.values[i] * force.values[i]).real();
    }
    EXPECT_NEAR(along_direction, expected, TypeParam::tolerance(1e-9, 1e-5) * std::abs(expected))
        << describe(lattice);
  }
}

TYPED_TEST(HisqForce, TakesVectorsOfAnyShapes) {
  using Vector = VectorField<typename TypeParam::Real, typename TypeParam::Space>;
  const Problem problem(extents);
  const Lattice lattice = every_decomposition(extents).front();
  const plain::Links expected = Solver<TypeParam>(problem, lattice).force();
  for (const std::size_t with_border : {1, 3}) {
    Solver<TypeParam> solver(problem, lattice);
    for (std::size_t k = 0; k < with_border; ++k) {
      solver.terms[k].vector =
          field_from<Vector>(problem.vectors[k], lattice, {.border = {1, 0, 2, 1}});
    }
    EXPECT_TRUE(solver.force().values == expected.values) << with_border << " with a border";
  }
}

TEST(TwoLevelForce, IsTheDerivativeOfAPlainActionWithAnyWeights) {
  const PathWeights first{0.3, 0, -0.07, 0.01, -0.004, 0.02};
  const PathWeights second{0.9, 0, -0.21, 0.13, -0.057, -0.17};
  constexpr double fat = 0.7;
  constexpr double one_link = -0.4;
  constexpr double naik = 0.25;
  const Problem problem(extents);
  const plain::Links phased = with_phases(problem.gauge);
  const plain::Vectors& vector = problem.vectors[0];
  plain::Links direction = plain::random_matrices(extents, 4, 9);
  for (plain::Matrix& a : direction.values) a = traceless_antihermitian(a);

  // Re Σ_even X† D X is the sum of h_1 of D's fat links and h_3 of its long links.
  const auto action = [&](double h) {
    plain::Links w = phased;
    for (std::size_t i = 0; i < w.values.size(); ++i) {
      w.values[i] = exponential(h * direction.values[i]) * w.values[i];
    }
    w = fat_links(w, first);
    for (plain::Matrix& link : w.values) link = projected(link);
    plain::Links one_hop = fat_links(w, second);
    for (std::size_t i = 0; i < w.values.size(); ++i) {
      one_hop.values[i] = fat * one_hop.values[i] + one_link * w.values[i];
    }
    const plain::Vectors hopped = dslash(one_hop, long_links(w, {.naik = naik}), vector);
    double sum = 0;
    for (const plain::Site& x : plain::all_sites(extents)) {
      if (plain::parity_sign(x) > 0) sum += dot(vector(x), hopped(x)).real();
    }
    return sum;
  };
  const double expected = plain::derivative(action, 1e-3);

  const DefaultSpace exec;
  const Lattice lattice = every_decomposition(extents).back();
  const SmearingLevels<double> levels{field_from<LinkField<double>>(phased, lattice),
                                      {exec, lattice},
                                      {exec, lattice},
                                      first,
                                      second};
  Smearing<double> smearing(exec, lattice);
  Projection<double> projection(exec, lattice);
  smearing.fat_links(levels.v, levels.u, first);
  projection.project(levels.w, levels.v);
  const MomentumField<double> momentum(exec, lattice);
  TwoLevelForce<double>(exec, lattice)
      .add_force(momentum, levels,
                 {{field_from<VectorField<double>>(vector, lattice), fat, one_link, naik}},
                 smearing, projection);

  const plain::Links force = array_from(momentum);
  double along_direction = 0;
  for (std::size_t i = 0; i < force.values.size(); ++i) {
    along_direction += trace(direction.values[i] * force.values[i]).real();
  }
  EXPECT_NEAR(along_direction, expected, 1e-9 * std::abs(expected));
}

TYPED_TEST(HisqForce, HasTheSameBitsOnEveryGrid) {
  constexpr plain::Site size{6, 6, 6, 6};
  // Rough enough that the filter and the SVD act on some links of a pack and not on others.
  const Problem problem(size, 2);
  const HisqOptions options{.projection = {.filter = 0.01, .svd_threshold = 1e-4}};
  Solver<TypeParam> alone(problem, Lattice(coords_of(size), MPI_COMM_SELF), options);
  const ProjectionReport report = alone.hisq.add_force(alone.momentum, alone.terms);
  EXPECT_GT(report.svd_links, 0);
  EXPECT_GT(report.filtered_links, 0);
  const plain::Links force = array_from(alone.momentum);
  const plain::Links fat = array_from(alone.hisq.fat_links());

  for (const Lattice& lattice : every_decomposition(size)) {
    SCOPED_TRACE(describe(lattice));
    Solver<TypeParam> shared(problem, lattice, options);
    const ProjectionReport counted = shared.hisq.add_force(shared.momentum, shared.terms);
    EXPECT_EQ(counted.svd_links, report.svd_links);
    EXPECT_EQ(counted.filtered_links, report.filtered_links);
    EXPECT_TRUE(array_from(shared.hisq.fat_links()).values == fat.values);
    EXPECT_TRUE(array_from(shared.momentum).values == force.values);
  }
}

TEST(HisqForce, IsGaugeCovariant) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Problem problem(extents);
  const auto omega = plain::random_su3(extents, 1, 8, 3);
  const auto expected = gauge_transformed(DoubleSolver(problem, lattice).force(), omega, 0);
  problem.gauge = gauge_transformed(problem.gauge, omega);
  for (plain::Vectors& vector : problem.vectors) vector = gauge_transformed(vector, omega);
  EXPECT_LE(distance(DoubleSolver(problem, lattice).force(), expected), 1e-13);
}

TEST(HisqForce, AddsStepsOfAnyNumberOfTerms) {
  const Lattice lattice = every_decomposition(extents).back();
  const Problem problem(extents);
  const plain::Links expected = DoubleSolver(problem, lattice).force();

  DoubleSolver solver(problem, lattice, {.naik_epsilons = {}});
  const auto& terms = solver.terms;
  solver.hisq.add_force(solver.momentum, {terms[2]}, 0.75);
  solver.hisq.add_force(solver.momentum, terms, 0.25);
  solver.hisq.add_force(solver.momentum, {terms[1], terms[0]}, 0.75);
  EXPECT_LE(distance(array_from(solver.momentum), expected), 1e-14);
}

TEST(HisqForce, LeavesTheMomentumAloneWhenItFails) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  Problem problem(extents);
  DoubleSolver solver(problem, lattice);
  const plain::Links before = solver.force();
  const auto adding = [&](const Hisq<double>::Terms& terms) {
    return [&, terms] { solver.hisq.add_force(solver.momentum, terms); };
  };

  problem.vectors[0]({1, 1, 1, 1}).entries[0] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT(adding({{field_from<VectorField<double>>(problem.vectors[0], lattice)}}),
              refuses("NaN or infinity"));
  EXPECT_THAT(adding({}), refuses("there are 0 terms"));
  EXPECT_THAT(adding({{{exec, lattice, {.parity = Parity::even}}}}), refuses("only the even"));
  EXPECT_THAT(adding({{solver.terms[0].vector, lattice.rank() == 0 ? HUGE_VAL : 1}}),
              refuses("a residue is inf"));
  EXPECT_TRUE(array_from(solver.momentum).values == before.values);

  Hisq<double> fresh(exec, lattice);
  EXPECT_THAT([&] { fresh.add_force(solver.momentum, solver.terms); }, refuses("call smear first"));
}

}  // namespace
}  // namespace quarkos::test::force_tests
