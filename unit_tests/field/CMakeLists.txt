quarkos_add_unit_test(field copy.cpp fingerprint.cpp small_numbers.cpp spinors.cpp storage.cpp
                      transfer.cpp)
