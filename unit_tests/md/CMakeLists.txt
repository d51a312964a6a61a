quarkos_add_unit_test(md ensemble.cpp hisq_term.cpp hmc.cpp integrator.cpp run_numbers.cpp sea.cpp
                      single_precision.cpp ../io/files.cpp)
target_link_libraries(test_md PRIVATE quarkos_test_hisq_support ZLIB::ZLIB)

quarkos_add_mpi_test(md_statistics RANKS 1 COMMAND test_md --gtest_filter=*SampleOneEnsemble*)
set_property(TEST md_statistics.np1 APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
