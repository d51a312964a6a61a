// All eight faces of one parity of each kind of fermion, and shifts. On one rank no message is sent
// unless --transport asks for one, so the packing is then timed alone.

#include <quarkos/halo/spin_projection.hpp>
#include <quarkos/kernel/shift.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

template <class F, class Operation = detail::Unchanged>
void time_pack(benchmark::State& state, const FieldOptions& shape, int depth,
               const Operation& operation = {}) {
  const Lattice& lattice = split_lattice();
  const auto field = random_field<F>(lattice, shape);
  HaloOptions options = HaloOptions::around(lattice.border(depth));
  options.parity = shape.parity;
  Halo<F, Operation> halo({}, field, options);
  measure(
      state,
      [&] {
        halo.start(field, operation);
        halo.finish();
      },
      back_to_back);
}

constexpr FieldOptions odd(int components = 1) {
  return {.parity = Parity::odd, .components = components};
}

template <class Format>
void pack_staggered_depth_1(benchmark::State& state) {
  time_pack<VectorField<Format>>(state, odd(), 1);
}

template <class Format>
void pack_staggered_depth_3(benchmark::State& state) {
  time_pack<VectorField<Format>>(state, odd(), 3);
}

template <class Format>
void pack_staggered_12_sources(benchmark::State& state) {
  time_pack<VectorField<Format>>(state, odd(12), 3);
}

template <class Format>
void pack_wilson(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, odd(), 1, SpinProjection{});
}

template <class Format>
void pack_wilson_unprojected(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, odd(), 1);
}

template <class Format>
void pack_twisted(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, odd(), 1, TwistedProjection{{0.9, 0.2}});
}

template <class Format>
void pack_doublet(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, odd(2), 1, TwistedProjection{{0.9, 0.2, 0.1, true}});
}

template <class Format>
void pack_eight_walls_4d(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, odd(8), 1, SpinProjection{});
}

template <class Format>
void pack_eight_walls_5d(benchmark::State& state) {
  time_pack<SpinorField<Format>>(state, {.components = 8, .parity_5d = Parity::odd}, 1,
                                 SpinProjection{});
}

template <class Format>
void extend_wilson_by_2(benchmark::State& state) {
  const Lattice& lattice = split_lattice();
  const auto field = random_field<SpinorField<Format>>(lattice, {.border = lattice.border(2)});
  Halo halo(DefaultSpace{}, field);
  measure(state, [&] { halo.exchange(field); });
}

template <class F>
void time_shift(benchmark::State& state) {
  const Lattice& lattice = split_lattice();
  const auto in = random_field<F>(lattice, {});
  const F out(DefaultSpace{}, lattice);
  Shift<F> plan({}, in, Axis::t, 1);
  measure(
      state, [&] { plan.apply(out, in); }, back_to_back);
}

template <class Format>
void shift_staggered(benchmark::State& state) {
  time_shift<VectorField<Format>>(state);
}

template <class Format>
void shift_wilson(benchmark::State& state) {
  time_shift<SpinorField<Format>>(state);
}

QUARKOS_BENCHMARK_PRECISIONS(pack_staggered_depth_1);
QUARKOS_BENCHMARK_PRECISIONS(pack_staggered_depth_3);
QUARKOS_BENCHMARK_PRECISIONS(pack_staggered_12_sources);
QUARKOS_BENCHMARK_PRECISIONS(pack_wilson);
QUARKOS_BENCHMARK_PRECISIONS(pack_wilson_unprojected);
QUARKOS_BENCHMARK_PRECISIONS(pack_twisted);
QUARKOS_BENCHMARK_PRECISIONS(pack_doublet);
QUARKOS_BENCHMARK_PRECISIONS(pack_eight_walls_4d);
QUARKOS_BENCHMARK_PRECISIONS(pack_eight_walls_5d);
QUARKOS_BENCHMARK_PRECISIONS(extend_wilson_by_2);
QUARKOS_BENCHMARK_PRECISIONS(shift_staggered);
QUARKOS_BENCHMARK_PRECISIONS(shift_wilson);

}  // namespace
}  // namespace quarkos::perf
