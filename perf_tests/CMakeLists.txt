find_package(benchmark REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
include(support/BuildFacts.cmake)

add_library(quarkos_perf_support OBJECT
  support/description.cpp
  support/fields.cpp
  support/harness.cpp
  support/main.cpp
  support/settings.cpp
  support/yardsticks.cpp)
add_dependencies(quarkos_perf_support quarkos_perf_commit)
target_include_directories(quarkos_perf_support
  PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src"
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(quarkos_perf_support
  PUBLIC Quarkos::quarkos benchmark::benchmark PRIVATE CLI11::CLI11)
quarkos_set_flags(quarkos_perf_support)

add_custom_target(benchmarks)

# quarkos_add_benchmark(topic [ONE_RANK] sources...) builds perf_<topic>. A test runs it on a tiny
# lattice and two ranks, to show that it works; nothing tests its times.
function(quarkos_add_benchmark topic)
  cmake_parse_arguments(PARSE_ARGV 1 arg ONE_RANK "" "")
  set(ranks 2)
  if(arg_ONE_RANK)
    set(ranks 1)
  endif()
  add_executable(perf_${topic} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(perf_${topic} PRIVATE quarkos_perf_support)
  quarkos_set_flags(perf_${topic})
  add_dependencies(benchmarks perf_${topic})
  quarkos_add_mpi_test(perf_${topic} RANKS ${ranks}
                       COMMAND perf_${topic} --lattice 4,4,4,8 --repetitions 1 --min-time 0)
endfunction()

quarkos_add_benchmark(field field/transfer.cpp)
quarkos_add_benchmark(halo halo/extended_links.cpp halo/fermions.cpp)
quarkos_add_benchmark(kernel kernel/own_kernels.cpp)
quarkos_add_benchmark(gauge gauge/dynamics.cpp)
quarkos_add_benchmark(hisq hisq/stages.cpp hisq/whole.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  target_sources(perf_hisq PRIVATE hisq/scalar.cpp)
  quarkos_instantiate(perf_hisq scalar FORMATS double FAMILIES ${QUARKOS_HISQ_FAMILIES}
                      SPACES "detail::WithLayout<Kokkos::DefaultHostExecutionSpace, detail::ScalarLayout>")
endif()
quarkos_add_benchmark(dirac dirac/staggered.cpp dirac/wilson.cpp)
quarkos_add_benchmark(solver solver/staggered.cpp solver/wilson.cpp)
quarkos_add_benchmark(md md/trajectory.cpp memory/allocations.cpp)
quarkos_add_benchmark(measure measure/deflation.cpp measure/measurements.cpp)
quarkos_add_benchmark(io io/read.cpp)
quarkos_add_benchmark(memory ONE_RANK memory/allocations.cpp memory/force.cpp memory/solver.cpp)
quarkos_add_benchmark(scaling scaling/jobs.cpp scaling/network.cpp scaling/traffic.cpp)

find_package(Python3 3.11 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Quarkos: perf_suite needs Python 3.11, and is left out")
  return()
endif()

# One file beside the programs, so that a copy of their folder is all that a node needs.
file(GLOB suite_sources CONFIGURE_DEPENDS suite/*.py)
set(suite "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
cmake_path(APPEND suite perf_suite)
cmake_path(ABSOLUTE_PATH suite BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(OUTPUT "${suite}" DEPENDS ${suite_sources} VERBATIM
  COMMAND Python3::Interpreter -m zipapp "${CMAKE_CURRENT_SOURCE_DIR}/suite" --output "${suite}"
          --python "/usr/bin/env python3")
add_custom_target(quarkos_perf_suite ALL DEPENDS "${suite}")
add_dependencies(benchmarks quarkos_perf_suite)

add_test(NAME perf_suite.units
         COMMAND Python3::Interpreter -B -m unittest discover "${CMAKE_CURRENT_SOURCE_DIR}/suite_tests")
set_tests_properties(perf_suite.units PROPERTIES
                     ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/suite")

# These read what the real programs write.
set(quick --repetitions 1 --min-time 0 --launcher "${MPIEXEC_EXECUTABLE}")
add_test(NAME perf_suite.run COMMAND Python3::Interpreter "${suite}" run run.json ${quick}
                                     --programs gauge --lattice 4,4,4,4 --filter link_update)
add_test(NAME perf_suite.scaling COMMAND Python3::Interpreter "${suite}" scaling scaling.json ${quick}
                                         --ranks 1,2 --lattice 4,4,4,8 --box 4,4,4,4)
add_test(NAME perf_suite.boxes COMMAND Python3::Interpreter "${suite}" boxes boxes.json ${quick}
                                       --gpus 64 --lattices 8,8,16,16)
add_test(NAME perf_suite.model COMMAND Python3::Interpreter "${suite}" report boxes.json)
set_tests_properties(perf_suite.boxes PROPERTIES FIXTURES_SETUP boxes)
set_tests_properties(perf_suite.model PROPERTIES FIXTURES_REQUIRED boxes
                     PASS_REGULAR_EXPRESSION "trajectory, [^\n]*\n[^\n]*\n\\| 64 \\| [0-9]")
set_tests_properties(perf_suite.run perf_suite.scaling perf_suite.boxes PROPERTIES PROCESSORS 2
                     ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")
