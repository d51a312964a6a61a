#include "hisq/all_kernels.hpp"

namespace quarkos {
using Scalar = detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::ScalarLayout>;
QUARKOS_INSTANTIATE_ALL_HISQ(double, Scalar)
}  // namespace quarkos
