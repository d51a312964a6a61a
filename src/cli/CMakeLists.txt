find_package(CLI11 2.1 REQUIRED CONFIG)

# These two need neither Kokkos nor its GPU flags, and compile faster without.
add_library(quarkos_cli_text OBJECT command_line.cpp report.cpp)
target_compile_features(quarkos_cli_text PRIVATE cxx_std_20)
target_compile_options(quarkos_cli_text PRIVATE -Wall -Wextra $<$<NOT:$<BOOL:${Kokkos_ENABLE_CUDA}>>:-Wpedantic>
                       $<$<BOOL:${QUARKOS_WARNINGS_AS_ERRORS}>:-Werror>
                       $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${Kokkos_ENABLE_CUDA}>>>:-O1>
                       $<$<CONFIG:Sanitize>:-O0>)
target_include_directories(quarkos_cli_text PRIVATE "${PROJECT_SOURCE_DIR}/include"
                           "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(quarkos_cli_text PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# Apart from main(), so that tests can call the commands and watch them.
add_library(quarkos_cli_commands OBJECT apply.cpp campaign.cpp convert.cpp flow.cpp force.cpp
            force_check.cpp gauge_fix.cpp gauge_force.cpp generate.cpp info.cpp interruption.cpp job.cpp
            low_modes.cpp memory_check.cpp memory_limits.cpp outputs.cpp ranks.cpp rational.cpp gauge_files.cpp kept_results.cpp
            scaling.cpp smear.cpp solve.cpp spectrum.cpp)
target_link_libraries(quarkos_cli_commands PUBLIC Quarkos::quarkos
                      PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# Joined with the others, it draws a false array-bounds warning from GCC 12.
set_source_files_properties(gauge_force.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
quarkos_set_flags(quarkos_cli_commands)

add_executable(quarkos_cli main.cpp)
set_target_properties(quarkos_cli PROPERTIES OUTPUT_NAME quarkos)
target_link_libraries(quarkos_cli PRIVATE quarkos_cli_commands quarkos_cli_text)
quarkos_set_flags(quarkos_cli)

if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(quarkos_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
endif()
install(TARGETS quarkos_cli)

file(GENERATE OUTPUT "$<TARGET_FILE_DIR:quarkos_cli>/quarkos-plot" INPUT plot.py)
install(PROGRAMS plot.py TYPE BIN RENAME quarkos-plot)
