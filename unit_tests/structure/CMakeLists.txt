add_test(NAME structure.topic_order
         COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/topic_order.cmake")

# Compiles each public header alone. That takes minutes, so it is not part of `all`.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/*.hpp")
list(FILTER headers EXCLUDE REGEX /detail/)
add_library(check_headers OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(check_headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
target_link_libraries(check_headers PRIVATE Quarkos::quarkos)
target_compile_options(check_headers PRIVATE -fsyntax-only)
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
