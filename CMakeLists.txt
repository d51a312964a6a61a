cmake_minimum_required(VERSION 3.22)
project(Quarkos VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Lattice QCD on Kokkos and MPI")

option(QUARKOS_ENABLE_CLI "Build the quarkos program" ${PROJECT_IS_TOP_LEVEL})
option(QUARKOS_ENABLE_TESTS "Build the tests and examples" OFF)
option(QUARKOS_ENABLE_BENCHMARKS "Build the benchmarks" OFF)
include(CMakeDependentOption)
cmake_dependent_option(QUARKOS_ENABLE_MILC "Build libquda for MILC, as the tests always do" OFF
                       "NOT QUARKOS_ENABLE_TESTS" ON)
cmake_dependent_option(QUARKOS_ENABLE_FUZZERS "Build the parsers' fuzzers, which need Clang" OFF
                       QUARKOS_ENABLE_TESTS OFF)
option(QUARKOS_ENABLE_WILSON "Compile the Wilson-type operators and their solver" ON)
option(QUARKOS_ENABLE_HOST_KERNELS "In a GPU build, also compile the kernels for host fields" ON)
option(QUARKOS_ALL_LINK_FORMATS "Compile the Dirac operators for every link format" OFF)
option(QUARKOS_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(QUARKOS_HOST_ARCH "native" CACHE STRING
    "The host's -march value, or empty for the compiler's and Kokkos' own choice")

if((QUARKOS_ENABLE_TESTS OR QUARKOS_ENABLE_BENCHMARKS) AND NOT QUARKOS_ENABLE_WILSON)
  message(FATAL_ERROR "The tests and benchmarks need QUARKOS_ENABLE_WILSON=ON")
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  # Installed programs must find a shared Kokkos or MPI that lies outside the system's folders.
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON CACHE BOOL "Keep the dependencies' folders in the RPATH")
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  message(WARNING "Quarkos' kernels will not be optimised; set CMAKE_BUILD_TYPE to Release")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/CompilerFlags.cmake)
include(cmake/Instantiate.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)
add_subdirectory(docs)

if(QUARKOS_ENABLE_TESTS OR QUARKOS_ENABLE_BENCHMARKS)
  enable_testing()
  include(cmake/Testing.cmake)
endif()
if(QUARKOS_ENABLE_TESTS)
  add_subdirectory(unit_tests)
  add_subdirectory(docs/examples)
endif()
if(QUARKOS_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
