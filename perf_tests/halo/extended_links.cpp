// The border of links that are extended by 2 along all axes. On one rank no message is sent, so
// these time the pack and the unpack kernel alone.

#include <quarkos/halo/halo.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {
namespace {

template <class Real>
struct ExtendedLinks {
  DefaultSpace exec;
  LinkField<Real> links = random_links<Real>(plain_lattice(), {.border = {2, 2, 2, 2}});
  Halo<LinkField<Real>> halo{exec, links};

  void fetch() {
    halo.start(links);
    halo.finish();
  }
};

template <class Real>
void pack(benchmark::State& state) {
  ExtendedLinks<Real> field;
  measure(state, [&] { field.fetch(); });
}

template <class Real>
void unpack(benchmark::State& state) {
  ExtendedLinks<Real> field;
  field.fetch();
  measure(state, [&] { field.halo.unpack(field.links); });
}

QUARKOS_BENCHMARK(pack<double>);
QUARKOS_BENCHMARK(pack<float>);
QUARKOS_BENCHMARK(unpack<double>);
QUARKOS_BENCHMARK(unpack<float>);

}  // namespace
}  // namespace quarkos::perf
