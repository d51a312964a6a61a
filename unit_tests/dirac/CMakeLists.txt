quarkos_add_unit_test(dirac phases.cpp reference.cpp staggered.cpp wilson.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  quarkos_instantiate(test_dirac gpu_layout SPACES ${gpu_layout_on_host} FORMATS double
                      FAMILIES dirac/links dirac/improved dirac/naive dirac/wilson)
endif()
target_link_libraries(test_dirac PRIVATE quarkos_test_hisq_support)
quarkos_add_mpi_test(dirac_same_bits RANKS 16 COMMAND test_dirac --gtest_filter=*SameBits*)
