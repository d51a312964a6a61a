quarkos_add_unit_test(algebra arithmetic.cpp)
