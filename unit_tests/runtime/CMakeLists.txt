quarkos_add_unit_test(runtime communicator.cpp machine.cpp)
