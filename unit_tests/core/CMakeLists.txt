quarkos_add_unit_test(core arithmetic.cpp communicator.cpp machine.cpp)
