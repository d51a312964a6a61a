#include "dirac/staggered.hpp"

namespace quarkos {
using GpuLayout = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>;
QUARKOS_INSTANTIATE_STAGGERED(double, GpuLayout)
}  // namespace quarkos
