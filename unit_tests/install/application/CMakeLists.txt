# An application outside the project. It takes Quarkos from QUARKOS_REPOSITORY if that is given, else
# from the folder QUARKOS_SOURCE, else from an installed package.
cmake_minimum_required(VERSION 3.22)
project(Application LANGUAGES CXX)

# Quarkos is built below its sources, as it is on its own, so that ccache sees the same commands.
if(QUARKOS_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Quarkos GIT_REPOSITORY "${QUARKOS_REPOSITORY}" GIT_TAG "${QUARKOS_COMMIT}"
                       SOURCE_DIR "${QUARKOS_SOURCE}" BINARY_DIR "${QUARKOS_SOURCE}/build"
                       PATCH_COMMAND "${CMAKE_COMMAND}" -E make_directory build)
  FetchContent_MakeAvailable(Quarkos)
elseif(QUARKOS_SOURCE)
  add_subdirectory("${QUARKOS_SOURCE}" "${QUARKOS_SOURCE}/build")
else()
  find_package(Quarkos 0.1 REQUIRED)
endif()

add_executable(application force.cpp own_kernel.cpp)
set_source_files_properties(own_kernel.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(application PRIVATE Quarkos::quarkos)
