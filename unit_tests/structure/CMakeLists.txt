add_test(NAME structure.topic_order
         COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/topic_order.cmake")

# Compiles each public header alone. That takes minutes, so it is not part of `all`.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/*.hpp")
add_library(check_headers OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(check_headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
target_link_libraries(check_headers PRIVATE Quarkos::quarkos)
target_compile_options(check_headers PRIVATE -fsyntax-only)
quarkos_set_flags(check_headers)
