quarkos_add_unit_test(dirac staggered.cpp)
target_link_libraries(test_dirac PRIVATE quarkos_test_hisq_support)
quarkos_add_mpi_test(dirac_same_bits RANKS 16 COMMAND test_dirac --gtest_filter=*SameBits*)
