quarkos_add_unit_test(halo arrays.cpp coverage.cpp fermions.cpp halo.cpp transports.cpp)

# All four local extents can be odd only on 16 ranks or more.
quarkos_add_mpi_test(halo RANKS 16 COMMAND test_halo --gtest_filter=*OddLocalExtents*)
