#pragma once

#include <quarkos/core/kokkos.hpp>

/// Calls `X(Real, Space)` for each precision and execution space that heavy kernels are built for.
#define QUARKOS_FOR_EACH_TARGET(X)         \
  X(double, Kokkos::DefaultExecutionSpace) \
  X(float, Kokkos::DefaultExecutionSpace)  \
  QUARKOS_FOR_EACH_HOST_TARGET(X)

#ifdef KOKKOS_ENABLE_CUDA
#define QUARKOS_FOR_EACH_HOST_TARGET(X)        \
  X(double, Kokkos::DefaultHostExecutionSpace) \
  X(float, Kokkos::DefaultHostExecutionSpace)
#else
#define QUARKOS_FOR_EACH_HOST_TARGET(X)
#endif
