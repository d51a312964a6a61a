quarkos_add_unit_test(solver modes.cpp own_operator.cpp rational.cpp staggered.cpp steps.cpp wilson.cpp)
target_link_libraries(test_solver PRIVATE quarkos_test_hisq_support)
