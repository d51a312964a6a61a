quarkos_add_unit_test(hisq force.cpp links.cpp projection.cpp stages.cpp ../support/plain_hisq.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  target_sources(test_hisq PRIVATE gpu_layout_on_host.cpp)
endif()

quarkos_add_mpi_test(hisq_same_bits RANKS 16 COMMAND test_hisq --gtest_filter=*SameBits*)
