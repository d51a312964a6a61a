// Random numbers, choices, several sums in one pass, and field algebra.

#include <quarkos/quarkos.hpp>

#include "main.hpp"

using namespace quarkos;

/// A Metropolis step of Wilson's action for the links U_μ of one parity, which share no plaquette.
struct Metropolis {
  double beta;
  int mu;
  Seed seed;

  template <class X>
  KOKKOS_FUNCTION auto operator()(const X& x, const auto& staples, const auto& u) const {
    auto random = x.random(seed, mu);
    ColorMatrix<typename X::Number> noise;
    random.fill_gaussian(noise);
    const auto old = u(x, mu);
    const auto proposed = exp_su3(0.2 * noise) * old;
    const auto gain = beta / 3 * inner(staples(x, mu), proposed - old).re;
    const auto accepted = random.uniform() <= exp(gain);
    u.store(x, mu, select(accepted, proposed, old));
    return select(accepted, 1.0, 0.0);
  }
};

/// The plaquette in the x-t plane and the trace of the link along t.
struct Traces {
  template <class X>
  KOKKOS_FUNCTION auto operator()(const X& x, const auto& u) const {
    const auto plaquette = inner(u(x, 3) * u(hop(x, 3), 0), u(x, 0) * u(hop(x, 0), 3));
    return Kokkos::Array<Complex<typename X::Number>, 2>{plaquette, trace(u(x, 3))};
  }
};

bool simulate(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice) {
  const LinkField<double> links(exec, lattice);
  const LinkField<double> staples(exec, lattice);
  fill_random_links(exec, links, /*seed=*/0, /*roughness=*/0);

  double accepted = 0;
  for (std::uint32_t sweep = 0; sweep < 60; ++sweep) {
    for (int mu = 0; mu < 4; ++mu) {
      for (const Parity parity : {Parity::even, Parity::odd}) {
        staple_sum(exec, staples, links);
        accepted += sum_sites(exec, "metropolis", all_sites(lattice, parity), read(staples),
                              update(links), Metropolis{.beta = 6, .mu = mu, .seed = {1, sweep}});
      }
    }
  }

  const auto [plaquettes, traces] =
      sum_sites(exec, "traces", lattice, read(links, reach(1)), Traces{});
  const auto sites = static_cast<double>(lattice.volume());
  const double plaquette = plaquettes.real() / (3 * sites);
  if (lattice.rank() == 0) {
    std::cout << "accepted " << accepted / (240 * sites) << ", plaquette " << plaquette
              << ", link trace " << traces / (3 * sites) << '\n';
  }
  return std::abs(plaquette - 0.594) < 0.04;  // the known value at β = 6
}

bool combine(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice) {
  const VectorField<double> a(exec, lattice);
  const VectorField<double> b(exec, lattice);
  const VectorField<double> c(exec, lattice);
  fill_gaussian(exec, a, /*seed=*/1);

  scale(exec, b, std::complex(0.0, 2.0), a);                    // b = 2i a
  axpby(exec, c, 3, a, std::complex(0.0, 1.0), b);              // c = 3 a + i b
  linear_combination(exec, c, {1.0, -1.0}, std::vector{a, c});  // c = a − c
  return norm2(exec, c) < 1e-28 * norm2(exec, a);
}

int main(int argc, char** argv) {
  return example::main(argc, argv, [] {
    const Lattice lattice({4, 4, 4, 6}, MPI_COMM_WORLD);
    return simulate({}, lattice) && combine({}, lattice);
  });
}
