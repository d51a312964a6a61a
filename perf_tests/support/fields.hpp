#pragma once

#include <quarkos/field/copy.hpp>
#include <quarkos/halo/options.hpp>
#include <quarkos/kernel/random.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

/// Random SU(3) links, which are drawn once for each lattice. A benchmark must not change them.
const LinkField<double>& shared_links(const Lattice& lattice);

/// A new field with the links of --start, or else with random ones as rough as those at 0.12 fm.
LinkField<double> starting_links();

/// The shared links in a new field, times the factors of the options' conventions.
template <class Real = double>
LinkField<Real> random_links(const Lattice& lattice, const FieldOptions& options = {}) {
  LinkField<Real> links(DefaultSpace{}, lattice, options);
  apply_conventions(DefaultSpace{}, links, shared_links(lattice));
  return links;
}

/// Gaussian vectors or spinors in any precision.
template <class F>
F random_field(const Lattice& lattice, const FieldOptions& options = {}) {
  const DefaultSpace exec;
  const Field<typename F::kind_type, typename F::real_type> values(exec, lattice, options);
  fill_gaussian(exec, values, 2);
  F field(exec, lattice, options);
  copy(exec, field, values);
  return field;
}

/// The first argument of a stencil's benchmark: no halos, or halos on all axes without and with
/// overlap.
struct HaloMode {
  explicit HaloMode(const benchmark::State& state)
      : lattice(state.range(0) == 0 ? plain_lattice() : split_lattice()),
        overlap(state.range(0) == 0   ? Overlap::automatic
                : state.range(0) == 1 ? Overlap::off
                                      : Overlap::on) {}

  Lattice lattice;
  Overlap overlap;
};

}  // namespace quarkos::perf
