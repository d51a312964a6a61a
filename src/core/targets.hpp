#pragma once

#include <quarkos/core/kokkos.hpp>

// QUARKOS_FOR_EACH_SPACE calls `X(Space)` for each execution space that heavy kernels are built
// for, and QUARKOS_FOR_EACH_TARGET calls `X(Real, Space)` for each precision on each of them.

#define QUARKOS_FOR_EACH_TARGET(X)         \
  X(double, Kokkos::DefaultExecutionSpace) \
  X(float, Kokkos::DefaultExecutionSpace)  \
  QUARKOS_FOR_EACH_HOST_TARGET(X)

#ifdef KOKKOS_ENABLE_CUDA
#define QUARKOS_FOR_EACH_SPACE(X) \
  X(Kokkos::DefaultExecutionSpace) X(Kokkos::DefaultHostExecutionSpace)
#define QUARKOS_FOR_EACH_HOST_TARGET(X)        \
  X(double, Kokkos::DefaultHostExecutionSpace) \
  X(float, Kokkos::DefaultHostExecutionSpace)
#else
#define QUARKOS_FOR_EACH_SPACE(X) X(Kokkos::DefaultExecutionSpace)
#define QUARKOS_FOR_EACH_HOST_TARGET(X)
#endif
