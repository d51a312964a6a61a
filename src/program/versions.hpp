#pragma once

/// \file
/// What a program was built with, for its reports.

#include <mpi.h>

#include <cstring>
#include <string>

#include <quarkos/base/kokkos.hpp>

namespace quarkos::program {

inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + '.' + std::to_string(KOKKOS_VERSION / 100 % 100) +
         '.' + std::to_string(KOKKOS_VERSION % 100);
}

/// The name and version that start the library's description of itself.
inline std::string mpi_library() {
  char text[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int length = 0;
  MPI_Get_library_version(text, &length);
  return {text, std::strcspn(text, ",\n")};
}

}  // namespace quarkos::program
