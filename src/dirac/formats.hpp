#pragma once

/// \file
/// The link formats that the operators are compiled for, as detail::is_compiled tells users.

#include <quarkos/field/compression.hpp>

namespace quarkos::detail {
// Macros cannot take the comma of Compressed<Precision, Reals>.
template <class Precision, int Reals>
using FormatOf = std::conditional_t<Reals == 18, Precision, Compressed<Precision, Reals>>;
}  // namespace quarkos::detail

#define QUARKOS_EVERY_FORMAT(X, Precision, Space) \
  X(Precision, 18, Space)                         \
  X(Precision, 13, Space) X(Precision, 12, Space) X(Precision, 9, Space) X(Precision, 8, Space)

#if !defined(KOKKOS_ENABLE_CUDA)
#define QUARKOS_HOST_FORMATS(X, Precision)
#elif QUARKOS_ALL_LINK_FORMATS
#define QUARKOS_HOST_FORMATS(X, Precision) \
  QUARKOS_EVERY_FORMAT(X, Precision, Kokkos::DefaultHostExecutionSpace)
#else
#define QUARKOS_HOST_FORMATS(X, Precision) X(Precision, 18, Kokkos::DefaultHostExecutionSpace)
#endif

/// Calls `X(Precision, Reals, Space)` for each format that any operator has.
#define QUARKOS_FOR_ALL_FORMATS(X, Precision)                       \
  QUARKOS_EVERY_FORMAT(X, Precision, Kokkos::DefaultExecutionSpace) \
  QUARKOS_HOST_FORMATS(X, Precision)

/// The same for an operator that usually has links of 18, `Most` or `Least` reals.
#if QUARKOS_ALL_LINK_FORMATS
#define QUARKOS_FOR_EACH_FORMAT(X, Precision, Most, Least) QUARKOS_FOR_ALL_FORMATS(X, Precision)
#else
#define QUARKOS_FOR_EACH_FORMAT(X, Precision, Most, Least) \
  X(Precision, 18, Kokkos::DefaultExecutionSpace)          \
  X(Precision, Most, Kokkos::DefaultExecutionSpace)        \
  X(Precision, Least, Kokkos::DefaultExecutionSpace) QUARKOS_HOST_FORMATS(X, Precision)
#endif
