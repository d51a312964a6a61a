# Generates the headers that tell a benchmark how it was built.

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
string(APPEND flags " $<JOIN:$<TARGET_PROPERTY:quarkos,COMPILE_OPTIONS>, >")
configure_file(support/build_facts.hpp.in build_facts.hpp.in @ONLY)
file(GENERATE OUTPUT build_facts.hpp INPUT "${CMAKE_CURRENT_BINARY_DIR}/build_facts.hpp.in"
     CONDITION $<COMPILE_LANGUAGE:CXX>)

set(QUARKOS_COMMIT "" CACHE STRING "The commit that benchmarks report, for a tree without git")
add_custom_target(quarkos_perf_commit
  COMMAND "${CMAKE_COMMAND}" "-DCOMMIT=${QUARKOS_COMMIT}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_commit.hpp" -P support/write_commit.cmake
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" BYPRODUCTS build_commit.hpp VERBATIM)
