configure_file("${PROJECT_SOURCE_DIR}/cmake/config.hpp.in"
               "${PROJECT_BINARY_DIR}/include/quarkos/config.hpp")

add_library(quarkos
  core/communicator.cpp
  core/context.cpp
  core/instance.cpp
  core/launch.cpp
  core/ledger.cpp
  core/memory.cpp
  core/open_file.cpp
  core/pending_file.cpp
  core/search.cpp
  core/tuner.cpp
  core/tuning.cpp
  core/tuning_cache.cpp
  core/tuning_file.cpp
  lattice/fold.cpp
  lattice/lattice.cpp
  lattice/sweep.cpp
  lattice/tuned_sweep.cpp
  field/checks.cpp
  field/coverage.cpp
  field/fingerprint.cpp
  field/options.cpp
  field/random.cpp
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
  halo/shift.cpp
  halo/spin_projection.cpp
  halo/stencil.cpp
  gauge/couplings.cpp
  gauge/force.cpp
  gauge/link_update.cpp
  gauge/loop_sums.cpp
  gauge/momentum.cpp
  gauge/observables.cpp
  gauge/phases.cpp
  gauge/polyakov.cpp
  gauge/unitary.cpp
  hisq/fat_links.cpp
  hisq/force.cpp
  hisq/hisq.cpp
  hisq/inner_paths.cpp
  hisq/long_links.cpp
  hisq/outer_product.cpp
  hisq/projection.cpp
  hisq/staples_force.cpp
  hisq/weights.cpp
  dirac/links.cpp
  dirac/staggered_double.cpp
  dirac/staggered_half.cpp
  dirac/staggered_single.cpp
  dirac/wilson_action.cpp
  dirac/wilson_double.cpp
  dirac/wilson_half.cpp
  dirac/wilson_single.cpp
  solver/attempt.cpp
  solver/staggered.cpp
  solver/wilson.cpp
  md/hisq_term.cpp
  md/hmc.cpp
  md/integrator.cpp)
add_library(Quarkos::quarkos ALIAS quarkos)

target_compile_features(quarkos PUBLIC cxx_std_20)
target_compile_options(quarkos PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${QUARKOS_ARCH_FLAGS}>")
target_include_directories(quarkos
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(quarkos SYSTEM PRIVATE "${QUARKOS_RANDOM123_INCLUDE_DIR}")
target_link_libraries(quarkos PUBLIC Kokkos::kokkos MPI::MPI_CXX PRIVATE ZLIB::ZLIB)
# It is only headers, so an installed Quarkos does not need it.
target_link_libraries(quarkos PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
quarkos_set_flags(quarkos)
# A static build must be able to go into a shared library, such as the MILC interface's.
set_target_properties(quarkos PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(quarkos PRIVATE -fno-semantic-interposition)

add_subdirectory(io)
if(QUARKOS_ENABLE_CLI)
  add_subdirectory(cli)
endif()
if(QUARKOS_ENABLE_MILC)
  add_subdirectory(milc)
endif()
