quarkos_add_unit_test(io bad_files.cpp files.cpp gauge_file.cpp headers.cpp npy.cpp samples.cpp)
target_link_libraries(test_io PRIVATE ZLIB::ZLIB)
