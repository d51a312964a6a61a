quarkos_add_unit_test(dirac staggered.cpp ../support/plain_hisq.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  target_sources(test_dirac PRIVATE gpu_layout_on_host.cpp)
endif()

quarkos_add_mpi_test(dirac_same_bits RANKS 16 COMMAND test_dirac --gtest_filter=*SameBits*)
