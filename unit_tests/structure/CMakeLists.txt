add_test(NAME structure.topic_order
         COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/topic_order.cmake")

# Compiles each public header alone. That takes minutes, so it is not part of `all`.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/*.hpp")
list(FILTER headers EXCLUDE REGEX /detail/)
add_library(check_headers OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n")
  target_sources(check_headers PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -fsyntax-only)
  # Kokkos comes precompiled only where it comes anyway, or it would hide a missing include.
  file(STRINGS "${PROJECT_SOURCE_DIR}/include/${header}" brings_kokkos
       REGEX "^#include <quarkos/(base/kokkos|lattice/lattice|field/|halo/|kernel/|gauge/|dirac/)")
  if(NOT brings_kokkos)
    set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
endforeach()
set_target_properties(check_headers PROPERTIES UNITY_BUILD OFF)
target_link_libraries(check_headers PRIVATE Quarkos::quarkos)
if(NOT Kokkos_ENABLE_CUDA)
  target_precompile_headers(check_headers PRIVATE <Kokkos_Core.hpp>)
endif()
quarkos_set_flags(check_headers)

# add_kokkos_test(name version devices pattern) expects configuring to stop with that message.
function(add_kokkos_test name version devices pattern)
  add_test(NAME structure.refuses_${name}
           COMMAND ${CMAKE_COMMAND} -DKokkos_VERSION=${version} "-DKokkos_DEVICES=${devices}"
                   -P "${PROJECT_SOURCE_DIR}/cmake/CheckKokkos.cmake")
  set_tests_properties(structure.refuses_${name} PROPERTIES
                       PASS_REGULAR_EXPRESSION "CMake Error.*${pattern}")
endfunction()

add_kokkos_test(hip 4.7.1 "HIP;SERIAL" "the HIP back end")
add_kokkos_test(sycl 5.0.2 "OPENMP;SYCL" "the SYCL back end")
add_kokkos_test(old_cuda 3.7.2 "CUDA" "With CUDA, Quarkos needs Kokkos 4")
add_kokkos_test(old_kokkos 3.3.1 "OPENMP" "needs Kokkos 3.4")
