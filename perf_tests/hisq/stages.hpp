#pragma once

#include <quarkos/hisq/smearing.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {

/// A rough gauge field with the border that the lattice needs. A copy stands for the outer
/// products, whose values change no time.
template <class Real, class Space>
struct StageInputs {
  using Links = LinkField<Real, Space>;

  ExecutionSpace<Space> exec;
  Links links;
  Links outer;
  Links out;
  Smearing<Real, Space> smearing;

  explicit StageInputs(const Lattice& lattice)
      : links(exec, lattice,
              {.border = lattice.border(2), .conventions = {.staggered_phases = true}}),
        outer(exec, lattice, links.options()),
        out(exec, lattice),
        smearing(exec, lattice, {.borders_are_filled = true}) {
    copy(exec, links, random_links(lattice, {.conventions = links.conventions()}));
    fill_border(exec, links);
    Kokkos::deep_copy(exec, outer.view(), links.view());
  }
};

enum Variant { with_lepage, without_lepage, extended };

inline const Lattice& lattice_for(Variant variant) {
  return variant == extended ? split_lattice() : plain_lattice();
}

inline PathWeights weights_for(Variant variant) {
  return variant == without_lepage ? PathWeights::hisq_level1() : PathWeights::hisq_level2();
}

template <class Real, Variant Case, class Space = DefaultSpace>
void smearing(benchmark::State& state) {
  const Lattice& lattice = lattice_for(Case);
  StageInputs<Real, Space> in(lattice);
  measure(state, [&] { in.smearing.fat_links(in.out, in.links, weights_for(Case)); });
}

template <class Real, Variant Case, class Space = DefaultSpace>
void staples_force(benchmark::State& state) {
  const Lattice& lattice = lattice_for(Case);
  StageInputs<Real, Space> in(lattice);
  measure(state,
          [&] { in.smearing.add_staples_force(in.out, in.links, in.outer, weights_for(Case)); });
  state.counters["scratch_matrices"] =
      static_cast<double>(in.smearing.scratch_bytes()) /
      static_cast<double>(lattice.local_volume() * 18 * sizeof(Real));
}

}  // namespace quarkos::perf
