quarkos_add_unit_test(md hisq_term.cpp hmc.cpp integrator.cpp single_precision.cpp)
target_link_libraries(test_md PRIVATE quarkos_test_gauge_support)
