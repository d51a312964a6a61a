// The host's kernels on one site at a time, stored site by site, to show what SIMD gains.

#include "hisq/stages.hpp"
#include "hisq/whole.hpp"

namespace quarkos::perf {
namespace {

using Scalar = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::ScalarLayout>;

QUARKOS_BENCHMARK(smearing<double, with_lepage, Scalar>);
QUARKOS_BENCHMARK(staples_force<double, with_lepage, Scalar>);
QUARKOS_BENCHMARK(whole_force<double, Scalar>);

}  // namespace
}  // namespace quarkos::perf
