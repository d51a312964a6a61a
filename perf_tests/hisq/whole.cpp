// A whole link build, and a whole force with three vectors.

#include "hisq/whole.hpp"

namespace quarkos::perf {
namespace {

template <class Real>
void whole_links(benchmark::State& state) {
  const Lattice lattice = make_lattice();
  const auto links = gauge_field<Real>(lattice);
  Hisq<Real> hisq(DefaultSpace{}, lattice);
  measure(state, lattice, [&] { hisq.smear(links); });
}

QUARKOS_BENCHMARK(whole_links<double>);
QUARKOS_BENCHMARK(whole_links<float>);
QUARKOS_BENCHMARK(whole_force<double>);
QUARKOS_BENCHMARK(whole_force<float>);

}  // namespace
}  // namespace quarkos::perf
