configure_file("${PROJECT_SOURCE_DIR}/cmake/config.hpp.in"
               "${PROJECT_BINARY_DIR}/include/quarkos/config.hpp")

add_library(quarkos
  runtime/communicator.cpp
  runtime/context.cpp
  runtime/instance.cpp
  runtime/launch.cpp
  runtime/memory.cpp
  runtime/open_file.cpp
  runtime/pending_file.cpp
  runtime/scratch.cpp
  runtime/search.cpp
  runtime/tuner.cpp
  runtime/tuning.cpp
  runtime/tuning_cache.cpp
  runtime/tuning_file.cpp
  lattice/fold.cpp
  lattice/kept.cpp
  lattice/lattice.cpp
  lattice/sweep.cpp
  lattice/tuned_sweep.cpp
  field/checks.cpp
  field/coverage.cpp
  field/fingerprint.cpp
  field/options.cpp
  field/site_map.cpp
  field/transfer.cpp
  halo/channel.cpp
  halo/courier.cpp
  halo/exchange.cpp
  halo/gpu_device.cpp
  halo/host_device.cpp
  halo/pattern.cpp
  halo/peers.cpp
  halo/route.cpp
  halo/spin_projection.cpp
  kernel/field_algebra.cpp
  kernel/grouped_sums.cpp
  kernel/loop.cpp
  kernel/shift.cpp
  kernel/team_sums.cpp
  kernel/totals.cpp
  gauge/couplings.cpp
  gauge/phases.cpp
  hisq/weights.cpp
  dirac/star_table.cpp
  dirac/wilson_action.cpp
  solver/attempt.cpp
  solver/dense.cpp
  solver/filter_plan.cpp
  solver/lanczos.cpp
  solver/rational.cpp
  solver/recurrence.cpp
  solver/remez.cpp
  io/checksum.cpp
  io/chunks.cpp
  io/field_header.cpp
  io/formats.cpp
  io/header_text.cpp
  io/labels.cpp
  io/lime_reader.cpp
  io/lime_records.cpp
  io/lime_writer.cpp
  io/milc.cpp
  io/modes_header.cpp
  io/nersc.cpp
  io/npy.cpp
  io/openqcd.cpp
  io/output_group.cpp
  io/payload.cpp
  io/rewrite_losses.cpp
  io/shared_file.cpp
  io/writable.cpp
  io/xml_text.cpp
  md/chain.cpp
  md/determinant.cpp
  md/ensemble.cpp
  md/ensemble_defaults.cpp
  md/ensemble_options.cpp
  md/history.cpp
  md/run_folder.cpp
  md/scheme_table.cpp
  md/sea_fits.cpp
  md/statistics.cpp
  md/step_tuning.cpp
  measure/analysis.cpp
  measure/clovers.cpp
  measure/condensate.cpp
  measure/flow.cpp
  measure/gauge_fixing.cpp
  measure/mesons.cpp
  measure/operators.cpp
  measure/propagators.cpp
  measure/sources.cpp)
# CMAKE_UNITY_BUILD joins the files of each topic, and the families of each format.
set_target_properties(quarkos PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources quarkos SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH topic)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${topic})
endforeach()
include(families.cmake)
# GCC 12 warns of its own AVX-512 intrinsics where Eigen uses them.
set_source_files_properties(solver/dense.cpp PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_library(Quarkos::quarkos ALIAS quarkos)

target_compile_features(quarkos PUBLIC cxx_std_20)
target_compile_options(quarkos PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${QUARKOS_KERNEL_FLAGS}>")
target_include_directories(quarkos
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(quarkos PUBLIC Kokkos::kokkos MPI::MPI_CXX PRIVATE ZLIB::ZLIB)
# These are only headers, so an installed Quarkos does not need them.
target_link_libraries(quarkos PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>"
                                      "$<BUILD_INTERFACE:Eigen3::Eigen>")
quarkos_set_flags(quarkos)
# A static build must be able to go into a shared library, such as the MILC interface's.
set_target_properties(quarkos PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(quarkos PRIVATE -fno-semantic-interposition)
quarkos_keep_own_inline_functions(quarkos)

if(QUARKOS_ENABLE_CLI)
  add_subdirectory(cli)
endif()
if(QUARKOS_ENABLE_MILC)
  add_subdirectory(milc)
endif()
