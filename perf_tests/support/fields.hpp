#pragma once

#include <quarkos/field/copy.hpp>
#include <quarkos/field/random.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/halo/options.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

/// Gaussian vectors or spinors in any precision.
template <class F>
F random_field(const Lattice& lattice, const FieldOptions& options) {
  const DefaultSpace exec;
  const Field<typename F::kind_type, typename F::real_type> values(exec, lattice, options);
  fill_gaussian(exec, values, 2);
  F field(exec, lattice, options);
  copy(exec, field, values);
  return field;
}

/// SU(3) links times the factors of `conventions`.
inline LinkField<double> random_links(const Lattice& lattice, const LinkConventions& conventions,
                                      double roughness = 1) {
  const DefaultSpace exec;
  const LinkField<double> bare(exec, lattice);
  fill_random_links(exec, bare, 1, roughness);
  LinkField<double> links(exec, lattice, {.conventions = conventions});
  apply_conventions(exec, links, bare);
  return links;
}

/// The first argument of a stencil's benchmark: no halos, or halos on all axes without and with
/// overlap.
struct HaloMode {
  explicit HaloMode(const benchmark::State& state)
      : lattice(state.range(0) == 0 ? make_lattice() : make_split_lattice()),
        overlap(state.range(0) == 0   ? Overlap::automatic
                : state.range(0) == 1 ? Overlap::off
                                      : Overlap::on) {}

  Lattice lattice;
  Overlap overlap;
};

}  // namespace quarkos::perf

#define QUARKOS_BENCHMARK_PRECISIONS(name) \
  QUARKOS_BENCHMARK(name<double>);         \
  QUARKOS_BENCHMARK(name<float>);          \
  QUARKOS_BENCHMARK(name<Half>)
