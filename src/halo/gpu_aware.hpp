#pragma once

#include <mpi.h>

#include <optional>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace quarkos::detail {

/// Whether MPI takes CUDA buffers, if it can say. MPICH 3.4 aborts in Open MPI's query.
inline std::optional<bool> mpi_is_gpu_aware() {
#if defined(MPIX_GPU_SUPPORT_CUDA)
  int supported = 0;
  if (MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS)
    return supported != 0;
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
  return MPIX_Query_cuda_support() != 0;
#endif
  return {};
}

}  // namespace quarkos::detail
