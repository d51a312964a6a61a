quarkos_add_unit_test(kernel field_algebra.cpp functions.cpp loops.cpp shift.cpp statistics.cpp
                      sums.cpp)
