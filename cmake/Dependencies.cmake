if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/CheckKokkos.cmake")

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
