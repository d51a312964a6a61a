find_package(benchmark REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)

add_library(quarkos_perf_support OBJECT support/harness.cpp)
target_include_directories(quarkos_perf_support
  PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(quarkos_perf_support
  PUBLIC Quarkos::quarkos benchmark::benchmark PRIVATE CLI11::CLI11)
quarkos_set_flags(quarkos_perf_support)

# quarkos_add_benchmark(topic sources...) builds perf_<topic>. A test runs it on a tiny lattice, to
# show that it works; nothing tests its times.
function(quarkos_add_benchmark topic)
  add_executable(perf_${topic} ${ARGN})
  target_link_libraries(perf_${topic} PRIVATE quarkos_perf_support)
  quarkos_set_flags(perf_${topic})
  quarkos_add_mpi_test(perf_${topic} RANKS 2
                       COMMAND perf_${topic} --lattice 4,4,4,8 --benchmark_min_time=0.001)
endfunction()

quarkos_add_benchmark(field field/transfer.cpp)
quarkos_add_benchmark(halo halo/extended_links.cpp halo/fermions.cpp)
quarkos_add_benchmark(gauge gauge/dynamics.cpp)
quarkos_add_benchmark(hisq hisq/stages.cpp hisq/whole.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  target_sources(perf_hisq PRIVATE hisq/scalar.cpp hisq/scalar_kernels.cpp)
endif()
quarkos_add_benchmark(dirac dirac/staggered.cpp dirac/wilson.cpp)
quarkos_add_benchmark(solver solver/staggered.cpp)
quarkos_add_benchmark(io io/read.cpp)
