quarkos_add_unit_test(hisq force.cpp links.cpp projection.cpp reference.cpp small_vectors.cpp stages.cpp)
target_link_libraries(test_hisq PRIVATE quarkos_test_hisq_support)
quarkos_add_mpi_test(hisq_same_bits RANKS 16 COMMAND test_hisq --gtest_filter=*SameBits*)
