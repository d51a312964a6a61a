quarkos_add_unit_test(gauge gauge.cpp)
