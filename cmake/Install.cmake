include(CMakePackageConfigHelpers)

configure_file(cmake/version.hpp.in include/quarkos/version.hpp)

# Headers hold kernels and layouts, so a minor version may change the binary interface. No source
# needs CMake's quarkos_EXPORTS, and without it static and shared builds have the same objects.
set_target_properties(quarkos PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  DEFINE_SYMBOL "")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Quarkos")

install(TARGETS quarkos EXPORT QuarkosTargets)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(EXPORT QuarkosTargets NAMESPACE Quarkos:: DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/Quarkos")

get_target_property(QUARKOS_LIBRARY_TYPE quarkos TYPE)
configure_package_config_file(cmake/QuarkosConfig.cmake.in QuarkosConfig.cmake
                              INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(QuarkosConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/QuarkosConfig.cmake"
              "${PROJECT_BINARY_DIR}/QuarkosConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git(/|$)" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
