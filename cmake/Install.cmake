include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Quarkos")

install(TARGETS quarkos EXPORT QuarkosTargets)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(EXPORT QuarkosTargets NAMESPACE Quarkos:: DESTINATION "${package_dir}")

configure_package_config_file(cmake/QuarkosConfig.cmake.in QuarkosConfig.cmake
                              INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(QuarkosConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/QuarkosConfig.cmake"
              "${PROJECT_BINARY_DIR}/QuarkosConfigVersion.cmake"
        DESTINATION "${package_dir}")
