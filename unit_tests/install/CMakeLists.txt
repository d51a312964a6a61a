set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")

add_test(NAME install.package
         COMMAND ${CMAKE_COMMAND} --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
set_tests_properties(install.package PROPERTIES FIXTURES_SETUP installed)

add_test(NAME install.application
         COMMAND ${CMAKE_CTEST_COMMAND}
                 --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/application"
                                  "${CMAKE_CURRENT_BINARY_DIR}/application"
                 --build-generator "${CMAKE_GENERATOR}"
                 --build-options "-DCMAKE_PREFIX_PATH=${prefix}"
                                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
                                 "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
                 --test-command application)
set_tests_properties(install.application PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP application
                     ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")

# A GPU's kernels are linked from their own objects alone.
if(NOT Kokkos_ENABLE_CUDA)
  add_test(NAME install.own_copies
           COMMAND ${CMAKE_COMMAND} "-DNM=${CMAKE_NM}" "-DPREFIX=${prefix}"
                   "-DAPPLICATION=${CMAKE_CURRENT_BINARY_DIR}/application"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/own_copies.cmake")
  set_tests_properties(install.own_copies PROPERTIES FIXTURES_REQUIRED "installed;application")
endif()
