quarkos_add_unit_test(tuning cache.cpp kernels.cpp search.cpp tuner.cpp ../io/files.cpp)
target_link_libraries(test_tuning PRIVATE ZLIB::ZLIB)
