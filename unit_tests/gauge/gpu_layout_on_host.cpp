#include "gauge/force.hpp"
#include "gauge/link_update.hpp"
#include "gauge/loop_sums.hpp"

namespace quarkos {
using GpuLayout = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>;
QUARKOS_INSTANTIATE_GAUGE_FORCE(double, GpuLayout)
QUARKOS_INSTANTIATE_LINK_UPDATE(double, GpuLayout)
QUARKOS_INSTANTIATE_LOOP_SUMS(double, GpuLayout)
}  // namespace quarkos
