#include "hisq/all_kernels.hpp"

namespace quarkos {
using GpuLayout = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>;
QUARKOS_INSTANTIATE_ALL_HISQ(double, GpuLayout)
}  // namespace quarkos
