add_library(quarkos_milc_objects OBJECT
  arrays.cpp
  failure.cpp
  gauge_dynamics.cpp
  gauge_fixing.cpp
  hisq.cpp
  low_modes.cpp
  measurements.cpp
  pinned_pool.cpp
  program.cpp
  session.cpp
  solvers.cpp
  sources.cpp)
set_target_properties(quarkos_milc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(quarkos_milc_objects PRIVATE include)
target_link_libraries(quarkos_milc_objects PRIVATE Quarkos::quarkos)
quarkos_set_flags(quarkos_milc_objects)

add_library(quarkos_milc SHARED $<TARGET_OBJECTS:quarkos_milc_objects>)
if(BUILD_SHARED_LIBS)
  # The library's code goes inside all the same, so that the prefix holds all that MILC needs.
  target_sources(quarkos_milc PRIVATE $<TARGET_OBJECTS:quarkos>)
  get_target_property(dependencies quarkos LINK_LIBRARIES)
  target_link_libraries(quarkos_milc PRIVATE ${dependencies})
else()
  target_link_libraries(quarkos_milc PRIVATE Quarkos::quarkos)
endif()
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(quarkos_milc PRIVATE "-Wl,--version-script=${exports}")

# QUDA_HOME can be this folder of the build tree, or the installed one. Neither is where a real QUDA
# would be.
set(home "${PROJECT_BINARY_DIR}/quarkos-milc")
set(installed_home "lib/quarkos-milc")
set_target_properties(quarkos_milc PROPERTIES
  OUTPUT_NAME quda LIBRARY_OUTPUT_DIRECTORY "${home}/lib" LINKER_LANGUAGE CXX
  LINK_DEPENDS "${exports}" INSTALL_RPATH_USE_LINK_PATH ON)
foreach(header quda.h quda_milc_interface.h)
  configure_file(include/${header} "${home}/include/${header}" COPYONLY)
  install(FILES include/${header} DESTINATION "${installed_home}/include")
endforeach()
target_include_directories(quarkos_milc INTERFACE "${home}/include")
install(TARGETS quarkos_milc LIBRARY DESTINATION "${installed_home}/lib")
