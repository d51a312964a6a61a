find_package(GTest REQUIRED CONFIG)

# What the tests compare with. It holds none of the library's code, but takes much of the tests' time,
# so it is not sanitised.
add_library(quarkos_test_plain STATIC support/plain.cpp support/plain_gauge.cpp support/plain_hisq.cpp
            support/plain_wilson.cpp)
target_compile_features(quarkos_test_plain PUBLIC cxx_std_20)
target_include_directories(quarkos_test_plain PRIVATE . "${PROJECT_SOURCE_DIR}/include")
target_compile_options(quarkos_test_plain PRIVATE ${QUARKOS_KERNEL_FLAGS}
                       "$<$<CONFIG:Sanitize>:-O3;-fno-sanitize=all>")
quarkos_set_flags(quarkos_test_plain)

add_library(quarkos_test_support OBJECT support/lattices.cpp support/main.cpp)
target_include_directories(quarkos_test_support
  PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(quarkos_test_support PUBLIC quarkos_test_plain Quarkos::quarkos GTest::gmock)
quarkos_set_flags(quarkos_test_support)

# Without a GPU, its kernels are tested on the host, in its layout.
set(gpu_layout_on_host "detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::WarpLayout>")

if(Kokkos_ENABLE_CUDA)
  add_library(quarkos_test_hisq_support INTERFACE)
else()
  add_library(quarkos_test_hisq_support OBJECT)
  quarkos_instantiate(quarkos_test_hisq_support gpu_layout SPACES ${gpu_layout_on_host} FORMATS double
                      FAMILIES ${QUARKOS_HISQ_FAMILIES})
  target_link_libraries(quarkos_test_hisq_support PRIVATE quarkos_test_support)
  quarkos_set_flags(quarkos_test_hisq_support)
endif()

# Tests spend their time in the library's kernels and in the compiler, not in their own code.
function(quarkos_compile_as_test target)
  target_link_libraries(${target} PRIVATE quarkos_test_support)
  quarkos_set_flags(${target})
  if(Kokkos_ENABLE_CUDA)
    return()
  endif()
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(target STREQUAL "test_algebra") # the first
    target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/unit_tests/support/fields.hpp")
  else()
    target_precompile_headers(${target} REUSE_FROM test_algebra)
  endif()
endfunction()

# quarkos_add_unit_test(topic sources...) builds test_<topic> and runs it on 1 to 4 ranks. Three
# ranks tell a rank's two neighbours apart.
function(quarkos_add_unit_test topic)
  add_executable(test_${topic} ${ARGN})
  quarkos_compile_as_test(test_${topic})
  quarkos_add_mpi_test(${topic} RANKS 1 2 3 4 COMMAND test_${topic})
endfunction()

foreach(topic algebra runtime lattice field halo kernel gauge hisq dirac solver md measure io tuning manners install)
  add_subdirectory(${topic})
endforeach()
if(QUARKOS_ENABLE_CLI)
  add_subdirectory(cli)
endif()
add_subdirectory(milc)
add_subdirectory(failures)
add_subdirectory(structure)
if(QUARKOS_ENABLE_FUZZERS)
  add_subdirectory(fuzz)
endif()
