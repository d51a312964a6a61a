// APE smearing as a kernel of your own.

#include <quarkos/quarkos.hpp>

#include "main.hpp"

using namespace quarkos;

/// U′ = P[(1 − α) U + α/6 Σ staples]
struct ApeStep {
  double alpha;

  KOKKOS_FUNCTION void operator()(const auto& x, int mu, const auto& u, const auto& out) const {
    auto v = (1 - alpha) * u(x, mu) + alpha / 6 * staple_sum(u, x, mu);
    // This converges to the unitary factor, as a mean of unitary matrices has no norm above 1.
    for (int i = 0; i < 20; ++i) v = 1.5 * v - 0.5 * (v * (adjoint(v) * v));
    const auto det = determinant(v);
    const auto angle = -atan2(det.im, det.re) / 3;
    out.store(x, mu, decltype(det){cos(angle), sin(angle)} * v);
  }
};

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const Lattice lattice({4, 6, 8, 12}, MPI_COMM_WORLD);
  LinkField<double> links(exec, lattice);
  LinkField<double> smeared(exec, lattice);
  fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.2);

  double plaquette = measure_gauge(exec, links).plaquette();
  for (int step = 1; step <= 4; ++step) {
    for_each_site(exec, "ape_step", all_links(lattice), read(links, reach(1, Corners::diagonal)),
                  write(smeared), ApeStep{.alpha = 0.5});
    std::swap(links, smeared);
    const double before = std::exchange(plaquette, measure_gauge(exec, links).plaquette());
    if (lattice.rank() == 0) std::cout << "step " << step << ": plaquette " << plaquette << '\n';
    if (plaquette <= before) return false;
  }
  return distance_from_su3(exec, links) < 1e-13;
}

int main(int argc, char** argv) { return example::main(argc, argv, run); }
