#include <quarkos/dirac/staggered.hpp>
#include <quarkos/field/random.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {
namespace {

template <class Real>
void dslash_on(benchmark::State& state, const Lattice& lattice) {
  const DefaultSpace exec;
  const LinkField<Real> links(exec, lattice);
  const VectorField<Real> in(exec, lattice, {.parity = Parity::odd});
  const VectorField<Real> out(exec, lattice, {.parity = Parity::even});
  fill_gaussian(exec, links, 1);
  fill_gaussian(exec, in, 2);
  StaggeredDslash<Real> dslash(exec, links, links);
  measure(state, lattice, [&] { dslash.apply(out, in); });
}

/// One parity.
template <class Real>
void dslash(benchmark::State& state) {
  dslash_on<Real>(state, make_lattice());
}

template <class Real>
void dslash_with_halos(benchmark::State& state) {
  dslash_on<Real>(state, make_split_lattice());
}

QUARKOS_BENCHMARK(dslash<double>);
QUARKOS_BENCHMARK(dslash<float>);
QUARKOS_BENCHMARK(dslash_with_halos<double>);

}  // namespace
}  // namespace quarkos::perf
