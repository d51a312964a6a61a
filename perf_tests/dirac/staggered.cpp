// The staggered operators on one parity.

#include <quarkos/dirac/staggered.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

constexpr FieldOptions phased{.conventions = {true, TimeBoundary::antiperiodic}};
constexpr FieldOptions naik{.conventions = {true, TimeBoundary::antiperiodic, 1, -1.0 / 24, 3}};

template <class VectorFormat, class Dslash>
void time_dslash(benchmark::State& state, Dslash& dslash, int sources) {
  using Vector = VectorField<VectorFormat>;
  const Lattice& lattice = dslash.lattice();
  const auto in = random_field<Vector>(lattice, {.parity = Parity::odd, .components = sources});
  const Vector out(DefaultSpace{}, lattice, {.parity = Parity::even, .components = sources});
  measure(
      state, [&] { dslash.apply(out, in); }, back_to_back);
}

template <class Format, int Sources = 1, class VectorFormat = PrecisionOf<Format>>
void hisq(benchmark::State& state) {
  const HaloMode mode(state);
  StaggeredDslash<Format> dslash({}, random_links(mode.lattice, phased),
                                 random_links(mode.lattice, naik), {mode.overlap});
  time_dslash<VectorFormat>(state, dslash, Sources);
}

template <class Format>
void naive(benchmark::State& state) {
  NaiveStaggeredDslash<Format> dslash({}, random_links(plain_lattice(), phased));
  time_dslash<Format>(state, dslash, 1);
}

QUARKOS_BENCHMARK(hisq<double>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(hisq<Compressed<double, 13>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<double, 9>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<float>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(hisq<Compressed<float, 13>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<float, 9>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Half>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<Half, 13>>)->ArgName("halos")->DenseRange(0, 2);
QUARKOS_BENCHMARK(hisq<Compressed<Half, 9>>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<double, 3>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<double, 12>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<float, 3>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<float, 12>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Half, 1, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Half, 3, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Half, 12, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<Half, 13>, 1, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<Half, 13>, 12, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(hisq<Compressed<Half, 9>, 1, float>)->ArgName("halos")->Arg(0);
QUARKOS_BENCHMARK(naive<double>);
QUARKOS_BENCHMARK(naive<float>);
QUARKOS_BENCHMARK(naive<Half>);

}  // namespace
}  // namespace quarkos::perf
