// The host's kernels on one site at a time, stored site by site, to show what SIMD gains.

#include "hisq/stages.hpp"
#include "hisq/whole.hpp"

namespace quarkos::perf {
namespace {

using Scalar = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::ScalarLayout>;

template <class Real, class Space>
void whole_force(benchmark::State& state) {
  const LinkField<double, Space> links(DefaultSpace{}, plain_lattice());
  copy(DefaultSpace{}, links, shared_links(plain_lattice()));
  WholeForce<Real, Space> force(links);
  measure(state, [&] { force.add(); });
}

QUARKOS_BENCHMARK(smearing<double, with_lepage, Scalar>);
QUARKOS_BENCHMARK(staples_force<double, with_lepage, Scalar>);
QUARKOS_BENCHMARK(whole_force<double, Scalar>);

}  // namespace
}  // namespace quarkos::perf
