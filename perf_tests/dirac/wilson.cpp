// The Wilson-type operators on one parity.

#include <quarkos/dirac/wilson.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

template <class Format>
void wilson(benchmark::State& state) {
  using Spinors = typename WilsonDirac<Format>::Spinors;
  const HaloMode mode(state);
  WilsonDirac<Format> dirac({}, shared_links(mode.lattice), Wilson{0.1}, {mode.overlap});
  const auto in = random_field<Spinors>(mode.lattice, {.parity = Parity::odd});
  const Spinors out(DefaultSpace{}, mode.lattice, {.parity = Parity::even});
  measure(
      state, [&] { dirac.hop(out, in); }, back_to_back);
}

/// Two hops with all the terms between them.
template <class Format>
void time_schur(benchmark::State& state, const WilsonAction& action, const FieldOptions& shape) {
  using Spinors = typename WilsonDirac<Format>::Spinors;
  const Lattice& lattice = plain_lattice();
  WilsonDirac<Format> dirac({}, shared_links(lattice), action);
  const auto in = random_field<Spinors>(lattice, shape);
  const Spinors out(DefaultSpace{}, lattice, shape);
  measure(state, [&] { dirac.apply_schur(out, in); });
}

template <class Format>
void twisted_schur(benchmark::State& state) {
  time_schur<Format>(state, TwistedMass{0.1, 0.1}, {.parity = Parity::even});
}

template <class Format>
void doublet_schur(benchmark::State& state) {
  time_schur<Format>(state, TwistedDoublet{0.1, 0.1, 0.05},
                     {.parity = Parity::even, .components = 2});
}

template <class Format>
void eight_walls_4d_schur(benchmark::State& state) {
  time_schur<Format>(state, DomainWall{0.15, 0.04}, {.parity = Parity::even, .components = 8});
}

template <class Format>
void eight_walls_5d_schur(benchmark::State& state) {
  time_schur<Format>(state, DomainWall{0.15, 0.04}, {.components = 8, .parity_5d = Parity::even});
}

QUARKOS_BENCHMARK(wilson<double>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(wilson<Compressed<double, 12>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(wilson<Compressed<double, 8>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(wilson<float>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(wilson<Compressed<float, 12>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(wilson<Compressed<float, 8>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(wilson<Half>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(wilson<Compressed<Half, 12>>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(wilson<Compressed<Half, 8>>)->ArgName("halos")->Arg(0);

QUARKOS_BENCHMARK_PRECISIONS(twisted_schur);
QUARKOS_BENCHMARK_PRECISIONS(doublet_schur);
QUARKOS_BENCHMARK_PRECISIONS(eight_walls_4d_schur);
QUARKOS_BENCHMARK_PRECISIONS(eight_walls_5d_schur);

}  // namespace
}  // namespace quarkos::perf
