quarkos_add_unit_test(io bad_files.cpp dialects.cpp files.cpp gauge_file.cpp headers.cpp
                      metadata.cpp modes.cpp npy.cpp safe_writing.cpp samples.cpp)
target_link_libraries(test_io PRIVATE ZLIB::ZLIB)
