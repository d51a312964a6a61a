// A whole link build, and a whole force with three vectors.

#include "hisq/whole.hpp"

namespace quarkos::perf {
namespace {

template <class Real>
void whole_links(benchmark::State& state) {
  const Lattice& lattice = plain_lattice();
  const auto links = random_links<Real>(lattice);
  Hisq<Real> hisq(DefaultSpace{}, lattice);
  measure(state, [&] { hisq.smear(links); });
}

template <class Real>
void whole_force(benchmark::State& state) {
  WholeForce<Real> force(shared_links(plain_lattice()));
  measure(state, [&] { force.add(); });
}

QUARKOS_BENCHMARK(whole_links<double>);
QUARKOS_BENCHMARK(whole_links<float>);
QUARKOS_BENCHMARK(whole_force<double>);
QUARKOS_BENCHMARK(whole_force<float>);

}  // namespace
}  // namespace quarkos::perf
