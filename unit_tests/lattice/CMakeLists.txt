quarkos_add_unit_test(lattice lattice.cpp)
