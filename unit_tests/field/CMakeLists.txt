quarkos_add_unit_test(field copy.cpp statistics.cpp storage.cpp transfer.cpp)
