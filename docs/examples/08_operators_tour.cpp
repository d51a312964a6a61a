// A tour of the HISQ steps, the Dirac operators and a trajectory. Each stop checks its own result.

#include <mpi.h>

#include <cmath>
#include <complex>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>

#include <quarkos/quarkos.hpp>

namespace example {

using namespace quarkos;
using Exec = Kokkos::DefaultExecutionSpace;

template <class F>
F gaussian(const Exec& exec, const Lattice& lattice, int seed) {
  F field(exec, lattice);
  fill_gaussian(exec, field, seed);
  return field;
}

/// The force from the separate steps undoes the one from Hisq.
bool force_by_steps(const Exec& exec, const Lattice& lattice, const LinkField<double>& links) {
  const auto x = gaussian<VectorField<double>>(exec, lattice, 2);
  const MomentumField<double> momentum(exec, lattice);
  Hisq<double> hisq(exec, lattice);
  hisq.smear(links);
  hisq.add_force(momentum, {{.vector = x, .residue = 0.5}}, /*step=*/-0.1);
  const double before = norm2(exec, momentum);

  const LinkConventions phased{.staggered_phases = true,
                               .time_boundary = TimeBoundary::antiperiodic};
  const LinkField<double> u(exec, lattice, {.border = lattice.border(2), .conventions = phased});
  apply_conventions(exec, u, links);
  fill_border(exec, u);  // after every change of the interior
  Smearing<double> smearing(exec, lattice, {.borders_are_filled = true});

  const LinkField<double> v(exec, lattice);
  const LinkField<double> w(exec, lattice);
  const PathWeights level1 = PathWeights::hisq_level1();
  const PathWeights level2 = PathWeights::hisq_level2();
  Projection<double> projection(exec, lattice);
  smearing.fat_links(v, u, level1);
  projection.project(w, v);

  TwoLevelForce<double> force(exec, lattice);
  force.add_force(momentum, {u, v, w, level1, level2}, {{.vector = x, .fat = 1, .naik = -1.0 / 24}},
                  smearing, projection, /*step=*/0.1);
  return norm2(exec, momentum) < 1e-24 * before;
}

/// D is anti-Hermitian, for any Naik ε.
bool staggered_operator(const Exec& exec, const Lattice& lattice, const LinkField<double>& links) {
  Hisq<double> hisq(exec, lattice, {.naik_epsilons = {0.0, -0.16875}});
  hisq.smear(links);
  const auto& charm_fat = hisq.fat_links(1);  // also v(), w() and long_links(i)

  const auto in = gaussian<VectorField<double>>(exec, lattice, 3);
  const VectorField<double> out(exec, lattice);
  StaggeredDslash<double> dslash(exec, charm_fat, hisq.long_links(1));
  dslash.apply(out, in, Parity::even);  // reads the odd sites of `in`
  dslash.apply(out, in, Parity::odd);

  const std::complex<double> overlap = inner_product(exec, in, out);
  return std::abs(overlap.real()) < 1e-10 * std::abs(overlap.imag());
}

bool mixed_solve(const Exec& exec, const Lattice& lattice, const LinkField<double>& links) {
  constexpr double mass = 0.1;
  Hisq<double> hisq(exec, lattice);
  hisq.smear(links);
  const auto b = gaussian<VectorField<double>>(exec, lattice, 5);
  const VectorField<double> x(exec, lattice);

  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Compressed<Half, 13>> sloppy(exec, hisq.fat_links(), hisq.long_links());

  StaggeredSolver solver(dslash, sloppy);  // or solver(dslash), for one precision
  const SolverReport result = solver.solve(x, b, mass, {.tolerance = 1e-10});

  const auto modes = lowest_modes(dslash, sloppy, Parity::even, {.count = 24, .tolerance = 1e-6});
  solver.deflate(in_single(exec, modes));
  const SolverReport deflated = solver.solve(x, b, mass, {.tolerance = 1e-10});
  return result.residual <= 1e-10 && deflated.iterations < result.iterations;
}

/// ψ† M† ψ is the conjugate of ψ† M ψ.
bool twisted_operator(const Exec& exec, const Lattice& lattice,
                      const LinkField<double>& bare_links) {
  const auto psi = gaussian<SpinorField<float>>(exec, lattice, 4);
  const SpinorField<float> chi(exec, lattice);

  const LinkField<double> links(exec, lattice,
                                {.conventions = {.time_boundary = TimeBoundary::antiperiodic}});
  apply_conventions(exec, links, bare_links);
  WilsonDirac<Compressed<float, 12>> dirac(exec, links, TwistedMass{.kappa = 0.135, .mu = 0.8});
  dirac.apply(chi, psi, Dagger::yes);  // spinors in float

  const std::complex<double> with_dagger = inner_product(exec, psi, chi);
  dirac.apply(chi, psi);
  const std::complex<double> without = inner_product(exec, psi, chi);
  return std::abs(std::conj(with_dagger) - without) < 1e-3 * std::abs(without.imag());
}

/// Small steps nearly conserve the energy.
bool trajectory(const Exec& exec, const Lattice& lattice, const LinkField<double>& links) {
  using Quarks = HisqTerm<double>;
  const auto quarks = std::make_shared<Quarks>(exec, lattice, HisqTermOptions{.mass = 0.2});
  const auto gauge = std::make_shared<GaugeTerm<double>>(
      exec, lattice, GaugeCouplings{.beta = 6.7, .rectangle = -0.05});

  Hmc<double> hmc(exec, lattice, {{.terms = {quarks}, .steps = 2}, {.terms = {gauge}, .steps = 2}},
                  {.length = 0.05, .seed = 42});
  const auto [delta_h, accepted] = hmc.run_trajectory(links, /*number=*/1);

  return std::abs(delta_h) < 0.1;
}

bool run() {
  const Exec exec;
  const Lattice lattice({4, 4, 6, 8}, MPI_COMM_WORLD);
  const LinkField<double> links(exec, lattice);
  fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);
  return force_by_steps(exec, lattice, links) && staggered_operator(exec, lattice, links) &&
         mixed_solve(exec, lattice, links) && twisted_operator(exec, lattice, links) &&
         trajectory(exec, lattice, links);
}

}  // namespace example

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = false;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    right = example::run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
