#pragma once

// What 06_pion_correlator.cpp checks itself against: a gauge transform of unit links.

#include <cmath>
#include <complex>
#include <filesystem>
#include <numbers>
#include <string>
#include <vector>

#include <quarkos/quarkos.hpp>

namespace example {

using namespace quarkos;

/// U_μ(x) = g(x) g(x+μ)†
struct PureGauge {
  KOKKOS_FUNCTION void operator()(const auto& x, int mu, const auto& g, const auto& u) const {
    u.store(x, mu, g(x) * adjoint(g(hop(x, mu))));
  }
};

/// A sum over momenta, in which a hop along an axis is 2i (9/8 sin p − 1/24 sin 3p).
inline double free_correlator(const Coords& extents, double mass, int t) {
  const auto momentum = [&](int axis, double n) {
    return 2 * std::numbers::pi * n / extents[axis];
  };
  const auto hop = [](double p) { return 9 * std::sin(p) / 4 - std::sin(3 * p) / 12; };
  const Box modes{{}, {extents[0], extents[1], extents[2], 1}};
  double sum = 0;
  for (int mode = 0; mode < modes.volume(); ++mode) {
    double energy = 2 * mass;
    for (int i = 0; i < 3; ++i) energy = std::hypot(energy, hop(momentum(i, modes.site(mode)[i])));
    std::complex<double> propagator = 0;
    for (int n = 0; n < extents[3]; ++n) {
      const double p = momentum(3, n + 0.5);  // antiperiodic
      propagator += std::polar(1.0 / extents[3], p * t) / std::complex(energy, hop(p));
    }
    sum += std::norm(propagator);
  }
  return 3 * sum / static_cast<double>(modes.volume());
}

/// `correlator_of(path)` is to give the correlator on that gauge file.
bool matches_free_field(double mass, const auto& correlator_of) {
  const Kokkos::DefaultExecutionSpace exec;
  const Lattice lattice({4, 6, 4, 12}, MPI_COMM_WORLD);
  const LinkField<double> random(exec, lattice);
  fill_random_links(exec, random, /*seed=*/1, /*roughness=*/5);
  const LinkField<double> links(exec, lattice);
  for_each_site(exec, "pure_gauge", all_links(lattice), read(random, reach(1)), write(links),
                PureGauge{});
  const std::string path = "pure_gauge.np" + std::to_string(lattice.ranks());
  write_gauge(exec, links, path, FileFormat::ildg);

  const std::vector<double> correlator = correlator_of(path);
  bool right = true;
  for (int t = 0; t < lattice.extents()[3]; ++t) {
    right = right && std::abs(correlator[t] - free_correlator(lattice.extents(), mass, t)) < 1e-10;
  }
  return right;
}

}  // namespace example
