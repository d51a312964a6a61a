#include "dirac/links.hpp"
#include "dirac/staggered.hpp"
#include "dirac/wilson.hpp"

namespace quarkos {
using GpuLayout = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>;
QUARKOS_INSTANTIATE_OPERATOR_LINKS(double, 18, GpuLayout)
QUARKOS_INSTANTIATE_STAGGERED(double, 18, GpuLayout)
QUARKOS_INSTANTIATE_WILSON(double, 18, GpuLayout)
}  // namespace quarkos
