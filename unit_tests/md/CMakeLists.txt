quarkos_add_unit_test(md ensemble.cpp hisq_term.cpp hmc.cpp integrator.cpp run_numbers.cpp sea.cpp
                      single_precision.cpp ../io/files.cpp)
target_link_libraries(test_md PRIVATE quarkos_test_gauge_support quarkos_test_hisq_support ZLIB::ZLIB)
