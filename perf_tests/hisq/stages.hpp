#pragma once

#include <quarkos/field/random.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/hisq/smearing.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {

/// A rough gauge field and an outer-product field, with the border that the lattice needs.
template <class Real, class Space>
struct StageInputs {
  using Links = LinkField<Real, Space>;

  ExecutionSpace<Space> exec;
  Links links;
  Links outer;
  Links out;
  Smearing<Real, Space> smearing;

  explicit StageInputs(const Lattice& lattice)
      : links(exec, lattice, {.border = lattice.border(2)}),
        outer(exec, lattice, links.options()),
        out(exec, lattice),
        smearing(exec, lattice, {.borders_are_filled = true}) {
    const LinkField<Real> random(exec, lattice);
    fill_random_links(exec, random, 1, 0.3);
    copy(exec, links, random);
    fill_border(exec, links);
    fill_gaussian(exec, random, 2);
    copy(exec, outer, random);
    fill_border(exec, outer);
  }
};

enum Variant { with_lepage, without_lepage, extended };

inline Lattice lattice_for(Variant variant) {
  return variant == extended ? make_split_lattice() : make_lattice();
}

inline PathWeights weights_for(Variant variant) {
  return variant == without_lepage ? PathWeights::hisq_level1() : PathWeights::hisq_level2();
}

template <class Real, Variant Case, class Space = DefaultSpace>
void smearing(benchmark::State& state) {
  const Lattice lattice = lattice_for(Case);
  StageInputs<Real, Space> in(lattice);
  measure(state, lattice, [&] { in.smearing.fat_links(in.out, in.links, weights_for(Case)); });
}

template <class Real, Variant Case, class Space = DefaultSpace>
void staples_force(benchmark::State& state) {
  const Lattice lattice = lattice_for(Case);
  StageInputs<Real, Space> in(lattice);
  measure(state, lattice,
          [&] { in.smearing.add_staples_force(in.out, in.links, in.outer, weights_for(Case)); });
  state.counters["scratch_matrices"] =
      static_cast<double>(in.smearing.scratch_bytes()) /
      static_cast<double>(lattice.local_volume() * 18 * sizeof(Real));
}

}  // namespace quarkos::perf
