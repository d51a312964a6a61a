quarkos_add_unit_test(failures one_rank.cpp ../io/files.cpp)
target_link_libraries(test_failures PRIVATE ZLIB::ZLIB)
