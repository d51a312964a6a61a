# An application outside the project, which knows only the installed package.
cmake_minimum_required(VERSION 3.22)
project(Application LANGUAGES CXX)

find_package(Quarkos REQUIRED)
add_executable(application ../../../docs/examples/01_hisq_force.cpp)
target_link_libraries(application PRIVATE Quarkos::quarkos)
