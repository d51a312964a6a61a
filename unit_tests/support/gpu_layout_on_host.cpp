#include "dirac/staggered.hpp"
#include "hisq/all_kernels.hpp"

namespace quarkos {
using GpuLayout = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>;
QUARKOS_INSTANTIATE_ALL_HISQ(double, GpuLayout)
QUARKOS_INSTANTIATE_STAGGERED(double, GpuLayout)
}  // namespace quarkos
