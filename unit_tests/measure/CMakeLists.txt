quarkos_add_unit_test(measure analysis.cpp flow.cpp gauge_fixing.cpp operators.cpp quarks.cpp)
target_link_libraries(test_measure PRIVATE quarkos_test_hisq_support)
