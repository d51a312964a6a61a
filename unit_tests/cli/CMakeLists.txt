if(NOT TARGET quarkos_cli)
  return()
endif()

quarkos_add_unit_test(cli_parts force_check.cpp memory.cpp ../io/files.cpp)
target_link_libraries(test_cli_parts PRIVATE quarkos_cli_commands quarkos_cli_text ZLIB::ZLIB)

add_library(test_cli_interrupter MODULE interrupter.cpp)
target_compile_features(test_cli_interrupter PRIVATE cxx_std_20)
target_link_libraries(test_cli_interrupter PRIVATE ${CMAKE_DL_LIBS})

# These tests start the program under mpirun, so they are no MPI program themselves.
add_executable(test_cli bad_input.cpp commands.cpp gauge_files.cpp gauge_force.cpp generate.cpp
               measure.cpp numbers.cpp operators.cpp outputs.cpp program.cpp scaling.cpp tuning.cpp
               ../io/files.cpp)
add_dependencies(test_cli quarkos_cli test_cli_interrupter)
target_compile_features(test_cli PRIVATE cxx_std_20)
target_compile_options(test_cli PRIVATE -Wall -Wextra $<$<NOT:$<BOOL:${Kokkos_ENABLE_CUDA}>>:-Wpedantic>
                       $<$<BOOL:${QUARKOS_WARNINGS_AS_ERRORS}>:-Werror>
                       $<$<AND:$<CONFIG:Release,Sanitize>,$<NOT:$<BOOL:${Kokkos_ENABLE_CUDA}>>>:-O0>)
target_include_directories(test_cli PRIVATE .. "${PROJECT_SOURCE_DIR}/src")
find_package(nlohmann_json REQUIRED CONFIG)
target_link_libraries(test_cli PRIVATE quarkos_test_plain GTest::gmock_main
                      nlohmann_json::nlohmann_json ZLIB::ZLIB)

list(JOIN MPIEXEC_PREFLAGS " " preflags)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_MPIEXEC=\"${MPIEXEC_EXECUTABLE} ${preflags}\";RANKS_FLAG=\"${MPIEXEC_NUMPROC_FLAG}\"")
set_property(SOURCE program.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             "INTERRUPTER=\"$<TARGET_FILE:test_cli_interrupter>\"")

# In parts that can run side by side, as each start of the program takes a GPU a second.
foreach(part RANGE 5)
  set(environment ${QUARKOS_TEST_ENVIRONMENT} QUARKOS_PROGRAM=$<TARGET_FILE:quarkos_cli>
                  GTEST_TOTAL_SHARDS=6 GTEST_SHARD_INDEX=${part})
  add_test(NAME cli.${part} COMMAND test_cli)
  set_tests_properties(cli.${part} PROPERTIES PROCESSORS 2 TIMEOUT 600 COST 60 ENVIRONMENT "${environment}")
endforeach()
