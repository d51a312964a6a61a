// The eigensolver, and solves that are deflated with its modes.

#include <quarkos/solver/eigensolver.hpp>

#include <numbers>

#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/gauge_file.hpp>

#include "solver/diagonal.hpp"
#include "solver/residual.hpp"
#include "support/plain_hisq.hpp"
#include "support/plain_wilson.hpp"

namespace quarkos::test {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;
using Vector = VectorField<double>;

/// The eigenvalues of a Hermitian matrix in ascending order, by Jacobi's rotations.
std::vector<double> dense_eigenvalues(std::vector<std::vector<plain::Number>> a) {
  const std::size_t n = a.size();
  for (int sweep = 0; sweep < 12; ++sweep) {
    for (std::size_t p = 0; p < n; ++p) {
      for (std::size_t q = p + 1; q < n; ++q) {
        if (std::abs(a[p][q]) < 1e-15) continue;
        const double angle = std::atan(2 * std::abs(a[p][q]) / (a[q][q] - a[p][p]).real()) / 2;
        const double c = std::cos(angle);
        const plain::Number s = std::sin(angle) * a[p][q] / std::abs(a[p][q]);
        for (auto& row : a)
          std::tie(row[p], row[q]) =
              std::pair(c * row[p] - conj(s) * row[q], s * row[p] + c * row[q]);
        for (std::size_t k = 0; k < n; ++k)
          std::tie(a[p][k], a[q][k]) =
              std::pair(c * a[p][k] - s * a[q][k], conj(s) * a[p][k] + c * a[q][k]);
      }
    }
  }
  std::vector<double> values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = a[i][i].real();
  std::ranges::sort(values);
  return values;
}

struct Operators {
  Operators(const plain::HisqLinks& links, const Lattice& lattice)
      : fat(links.fat), naik(links.naik), dslash(on<double>(lattice)), sloppy(on<Half>(lattice)) {}
  Operators(const plain::Links& links, const Lattice& lattice)
      : Operators(plain::hisq_links(links, 0), lattice) {}

  template <class Format>
  StaggeredDslash<Format> on(const Lattice& lattice) const {
    return {{},
            field_from<LinkField<double>>(fat, lattice),
            field_from<LinkField<double>>(naik, lattice)};
  }

  Modes<Vector> find(const EigenOptions& options, Parity parity = Parity::even) {
    return lowest_modes(dslash, sloppy, parity, options);
  }

  /// (shift − D²) x
  plain::Vectors image_of(const plain::Vectors& x, double shift = 0) const {
    return added(added(x, shift - 1, x), -1, plain::dslash(fat, naik, plain::dslash(fat, naik, x)));
  }

  /// Expects orthonormal vectors with the residuals that they state, which are within `allowed`.
  template <class F>
  void expect_modes(const Modes<F>& modes, double allowed) const {
    const bool rounded = std::is_same_v<typename F::real_type, float>;
    const plain::Vectors all = array_from(modes.vectors);
    ASSERT_EQ(all.components, std::ssize(modes.eigenvalues));
    std::vector<plain::Vectors> vectors;
    for (int i = 0; i < all.components; ++i) {
      const plain::Vectors& v = vectors.emplace_back(component(all, i));
      const plain::Vectors r = image_of(v, -modes.eigenvalues[i]);
      const double residual = std::sqrt(dot(r, r).real());
      EXPECT_LE(modes.residuals[i], allowed);
      EXPECT_LE(residual, modes.residuals[i] + 1e-13);
      EXPECT_GE(residual, rounded ? 0 : modes.residuals[i] - 1e-13);
      for (int j = 0; j <= i; ++j)
        EXPECT_LT(std::abs(dot(v, vectors[j]) - (i == j ? 1.0 : 0.0)), rounded ? 1e-7 : 1e-13);
    }
  }

  plain::Links fat, naik;
  StaggeredDslash<double> dslash;
  StaggeredDslash<Half> sloppy;
};

class LowModes : public testing::Test {
 protected:
  static constexpr plain::Site small{2, 2, 2, 6};

  DefaultSpace exec;
  Lattice lattice{coords_of(small), MPI_COMM_WORLD};
  plain::HisqLinks links = plain::hisq_links(plain::random_su3(small, 4, 1, 3), 0);
  Operators rough{links, lattice};
};

TEST_F(LowModes, AreThoseOfADenseDiagonalisation) {
  std::vector<plain::Site> even;
  std::ranges::copy_if(plain::all_sites(small), std::back_inserter(even),
                       [](const plain::Site& x) { return plain::parity_sign(x) > 0; });
  const int n = 3 * static_cast<int>(even.size());
  std::vector matrix(n, std::vector<plain::Number>(n));
  for (int j = 0; j < n; ++j) {
    plain::Vectors unit(small, 1);
    unit(even[j / 3]).entries[j % 3] = 1;
    const plain::Vectors image = rough.image_of(unit);
    for (int i = 0; i < n; ++i) matrix[i][j] = image(even[i / 3]).entries[i % 3];
  }
  const std::vector<double> exact = dense_eigenvalues(matrix);

  for (const int count : {1, 17, n}) {
    const Modes<Vector> modes = rough.find({count});
    EXPECT_THAT(modes.eigenvalues,
                Pointwise(DoubleNear(1e-12), std::vector(exact.data(), exact.data() + count)));
    EXPECT_GT(modes.operator_norm, exact.back());
    rough.expect_modes(modes, 1e-10);
  }
  EXPECT_THAT([&] { rough.find({n + 1}); }, refuses("must be from 1 to 72"));
  EXPECT_THAT([&] { rough.find({0}); }, refuses("the count is 0"));
  EXPECT_THAT([&] { rough.find({1}, Parity::both); }, refuses("even or odd"));
}

TEST_F(LowModes, OfTheFreeFieldComeAsOftenAsTheyOccur) {
  constexpr plain::Site extents{4, 2, 2, 6};
  const Lattice box(coords_of(extents), MPI_COMM_WORLD);
  // −D² is Σ (9 sin p / 4 − sin(3p) / 12)², for half of the momenta and three colours.
  std::vector<double> exact;
  for (const plain::Site& k : plain::all_sites(extents)) {
    double sum = 0;
    for (int mu = 0; mu < 4; ++mu) {
      const double p = pi * (2 * k[mu] + (mu == 3 ? 1 : 0)) / extents[mu];
      sum += std::pow(2.25 * std::sin(p) - std::sin(3 * p) / 12, 2);
    }
    if (k[1] == 0) exact.insert(exact.end(), 3, sum);
  }
  std::ranges::sort(exact);
  Operators free(plain::Links(extents, 4, plain::unit_matrix()), box);
  for (const int count : {20, 50}) {
    const Modes<Vector> modes = free.find({count});
    EXPECT_THAT(modes.eigenvalues,
                Pointwise(DoubleNear(1e-12), std::vector(exact.data(), exact.data() + count)));
    free.expect_modes(modes, 1e-10);
  }
  // Here the lowest 48 differ by far more than the tolerance, and too little for a filter to tell.
  for (const auto& [roughness, count] : {std::pair(1e-5, 1), {1e-3, 16}}) {
    Operators weak(plain::random_su3(extents, 4, 1, roughness), box);
    weak.expect_modes(weak.find({count}), 1e-10);
  }
}

TEST_F(LowModes, AreFoundInAClusterThatHalfPrecisionBlurs) {
  if (world_size() > 1) GTEST_SKIP() << "it takes a second, and more ranks give the same bits";
  constexpr plain::Site extents{4, 4, 4, 6};
  Operators weak(plain::random_su3(extents, 4, 1, 3e-5),
                 Lattice(coords_of(extents), MPI_COMM_WORLD));
  weak.expect_modes(weak.find({4}), 1e-10);
}

TEST_F(LowModes, GoToTheOtherParityAndToSinglePrecision) {
  const Modes<Vector> even = rough.find({14, 1e-13});
  const Modes<Vector> odd = on_other_parity(rough.dslash, even);
  EXPECT_EQ(odd.vectors.parity(), Parity::odd);
  EXPECT_THAT(odd.eigenvalues, Pointwise(DoubleNear(1e-13), even.eigenvalues));
  EXPECT_THAT(rough.find({14}, Parity::odd).eigenvalues,
              Pointwise(DoubleNear(1e-13), even.eigenvalues));
  rough.expect_modes(odd, 1e-10);
  rough.expect_modes(in_single(exec, odd), 2e-6);
  rough.expect_modes(on_other_parity(rough.dslash, in_single(exec, odd)), 1e-4);

  Operators other(plain::random_su3(small, 4, 2, 2), lattice);
  EXPECT_THAT([&] { on_other_parity(other.dslash, even); }, refuses("not this operator's"));
}

TEST_F(LowModes, SayWhyTheyAreNotFound) {
  using Cause = NotConverged::Cause;
  const auto fails = [](Cause cause) {
    return testing::Throws<NotConverged>(testing::Property(&NotConverged::cause, cause));
  };
  EXPECT_THAT([&] { rough.find({.count = 4, .max_iterations = 3}); },
              fails(Cause::iteration_limit));
  EXPECT_THAT([&] { rough.find({4, 1e-18}); }, fails(Cause::stalled));
  Diagonal<Vector> broken{{NAN, 1}};
  EXPECT_THAT([&] { lowest_modes(exec, broken, broken, Vector(exec, lattice), {4}); },
              fails(Cause::not_finite));
}

TEST_F(LowModes, AndDeflatedSolvesHaveTheSameBitsOnAnyGrid) {
  const auto results_on = [&](const Lattice& where) {
    Operators operators(links, where);
    const auto modes = in_single(exec, operators.find({5, 1e-4}));
    StaggeredSolver solver(operators.dslash, operators.sloppy);
    solver.deflate(modes);
    const Vector x(exec, where);
    solver.solve(x, field_from<Vector>(plain::random_vectors(small, 1, 3), where), 0.1);
    return std::tuple(modes.eigenvalues, array_from(modes.vectors).values, array_from(x).values);
  };
  const auto alone = results_on(Lattice(coords_of(small), MPI_COMM_SELF));
  for (const Lattice& each : every_decomposition(small))
    EXPECT_TRUE(results_on(each) == alone) << describe(each);
}

template <class T>
class Deflated : public LowModes {};
TYPED_TEST_SUITE(Deflated, Mixes, );

TYPED_TEST(Deflated, SolvesMeetTheirTrueResidualsSoonerAndRefuseOtherLinks) {
  using Solution = VectorField<typename TypeParam::Real>;
  Operators& rough = this->rough;
  auto dslash = rough.on<typename TypeParam::Real>(this->lattice);
  auto sloppy = rough.on<typename TypeParam::Sloppy>(this->lattice);
  StaggeredSolver solver(dslash, sloppy);
  const FieldOptions four{.parity = Parity::even, .components = 4};
  const auto b =
      field_from<Solution>(plain::random_vectors(this->small, 4, 3), this->lattice, four);
  std::vector<Shifted<Solution>> systems;
  for (const double shift : {0.6, 0.04, 0.1})
    systems.push_back({{this->exec, this->lattice, four}, shift});
  const auto solve = [&](std::size_t shifts) {
    const SolverReport report = solver.solve_shifted({systems.end() - shifts, systems.end()}, b,
                                                     Parity::even, {TypeParam::tolerance});
    for (std::size_t i = 0; i < 4 * shifts; ++i) {
      const auto& [x, shift, tolerance] = systems[3 - shifts + i / 4];
      EXPECT_NEAR(relative_residual(rough.image_of(component(array_from(x), i % 4), shift),
                                    component(array_from(b), i % 4)),
                  report.residuals.at(i), TypeParam::slack);
    }
    EXPECT_LE(report.residual, TypeParam::tolerance);
    return report.iterations;
  };
  const std::array plain{solve(1), solve(3)};

  const Modes<Vector> exact = rough.find({30});
  using Any = std::variant<Modes<Vector>, Modes<VectorField<float>>>;
  for (const Any& modes : {Any(exact), Any(in_single(this->exec, rough.find({30, 1e-3})))}) {
    EXPECT_TRUE(solver.fit(modes));
    solver.deflate(modes);
    EXPECT_LT(solve(1), plain[0] / 2);
    EXPECT_LT(solve(3), plain[1]);
  }

  // One link changes, by as much as a small Naik ε would change it.
  solver.deflate(exact);
  rough.naik({1, 0, 1, 3}, 3) = 0.9 * rough.naik({1, 0, 1, 3}, 3);
  const auto fat = field_from<LinkField<double>>(rough.fat, this->lattice);
  const auto naik = field_from<LinkField<double>>(rough.naik, this->lattice);
  dslash.set_links(fat, naik);
  sloppy.set_links(fat, naik);
  EXPECT_FALSE(solver.fit(exact));
  EXPECT_THAT([&] { solve(1); }, refuses("not this operator's"));
  solver.forget_modes();
  solve(1);
}

template <class A, class Sloppy, class Array>
void expect_own_modes(A matrix, Sloppy sloppy, const Array& values, const FieldOptions& shape,
                      int repeats) {
  using F = typename A::field_type;
  const DefaultSpace exec;
  const Lattice lattice(coords_of(values.extents), MPI_COMM_WORLD);
  const auto b = field_from<F>(values, lattice, shape);
  const Modes<F> modes = lowest_modes(exec, matrix, sloppy, b, {2 * repeats});
  // The sites of one parity at z = 0 and z = 1 have every number.
  for (int i = 0; i < 2 * repeats; ++i)
    EXPECT_NEAR(modes.eigenvalues[i], i < repeats ? 0.0625 : 0.1875, 1e-12);

  ConjugateGradients solver(exec, lattice, matrix, sloppy);
  const F x(exec, lattice, shape);
  const int plain = solver.solve(x, b).iterations;
  solver.deflate(modes);
  EXPECT_LT(solver.solve(x, b).iterations, plain);
  EXPECT_LE(relative_residual(matrix.of(array_from(x), 0), array_from(b)), 1e-10);
}

TEST(OwnModes, OfVectorsOnAllSites) {
  expect_own_modes(Diagonal<Vector>{}, Diagonal<VectorField<float>>{},
                   plain::random_vectors({4, 6, 2, 2}, 2, 1), {.components = 2}, 6);
}

#if QUARKOS_ENABLE_WILSON
TEST(OwnModes, OfCoupledSpinorsOnOneParity) {
  using Coupled = Diagonal<SpinorField<double>, true>;
  expect_own_modes(Coupled{}, Coupled{}, plain::random_spinors({4, 6, 2, 2}, 2, 1),
                   {.parity = Parity::odd, .components = 2}, 24);
}
#endif

TEST(LowModesOfTheRace, CutASolveAsAnIndependentCalculationFinds) {
  QUARKOS_SKIP_WITHOUT_DATA();
  if (world_size() != 4) GTEST_SKIP() << "it takes seconds, so it runs on four ranks only";
  const DefaultSpace exec;
  const Lattice lattice({8, 8, 8, 16}, MPI_COMM_WORLD);
  const auto links = read_gauge<double>(
      exec, lattice, data_folder().value_or("") / "race/l816f211b600m0102m0509m635.lat");
  reunitarize(exec, links);
  Hisq<double> hisq(exec, lattice);
  hisq.smear(links);
  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Half> sloppy(exec, hisq.fat_links(), hisq.long_links());
  const auto b = field_from<Vector>(plain::random_vectors({8, 8, 8, 16}, 1, 1), lattice,
                                    {.parity = Parity::even});
  const Vector x(exec, lattice, b.options());
  StaggeredSolver solver(dslash);
  const auto iterations = [&] {
    return solver.solve_schur(x, b, Parity::even, 4 * 0.002 * 0.002).iterations;
  };
  EXPECT_NEAR(iterations(), 248, 8);
  solver.deflate(
      in_single(exec, lowest_modes(dslash, sloppy, Parity::even, {64, deflation_tolerance})));
  EXPECT_NEAR(iterations(), 79, 3);
}

}  // namespace
}  // namespace quarkos::test
