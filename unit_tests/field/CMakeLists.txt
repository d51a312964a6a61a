quarkos_add_unit_test(field copy.cpp fingerprint.cpp small_numbers.cpp spinors.cpp
                      statistics.cpp storage.cpp transfer.cpp)
target_include_directories(test_field SYSTEM PRIVATE "${QUARKOS_RANDOM123_INCLUDE_DIR}")
