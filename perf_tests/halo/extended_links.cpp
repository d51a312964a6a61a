// The border of links that are extended by 2 along all axes. On one rank no message is sent, so
// these time the pack and the unpack kernel alone.

#include <quarkos/field/random.hpp>
#include <quarkos/halo/halo.hpp>

#include "support/harness.hpp"

namespace quarkos::perf {
namespace {

template <class Real>
struct ExtendedLinks {
  DefaultSpace exec;
  Lattice lattice = make_lattice();
  LinkField<Real> links{exec, lattice, {.border = {2, 2, 2, 2}}};
  Halo<LinkField<Real>> halo{exec, links};

  ExtendedLinks() { fill_gaussian(exec, links, 1); }

  void fetch() {
    halo.start(links);
    halo.finish();
  }
};

template <class Real>
void pack(benchmark::State& state) {
  ExtendedLinks<Real> field;
  measure(state, field.lattice, [&] { field.fetch(); });
}

template <class Real>
void unpack(benchmark::State& state) {
  ExtendedLinks<Real> field;
  field.fetch();
  measure(state, field.lattice, [&] { field.halo.unpack(field.links); });
}

QUARKOS_BENCHMARK(pack<double>);
QUARKOS_BENCHMARK(pack<float>);
QUARKOS_BENCHMARK(unpack<double>);
QUARKOS_BENCHMARK(unpack<float>);

}  // namespace
}  // namespace quarkos::perf
