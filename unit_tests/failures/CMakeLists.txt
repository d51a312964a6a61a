quarkos_add_unit_test(failures one_rank.cpp ../io/files.cpp)
target_link_libraries(test_failures PRIVATE ZLIB::ZLIB)

add_executable(test_accessors accessors.cpp)
target_link_libraries(test_accessors PRIVATE Quarkos::quarkos)
quarkos_set_flags(test_accessors)
quarkos_add_mpi_test(accessors RANKS 2 COMMAND test_accessors ghosts)

function(add_accessor_test name pattern)
  quarkos_add_failing_test(accessors.${name} "quarkos: an accessor was given ${pattern}"
                           RANKS 2 COMMAND test_accessors ${name})
endfunction()

foreach(name split_axis past_border past_halo masked_face interior host_array)
  add_accessor_test(${name} "a site .* has no ghost there")
endforeach()
add_accessor_test(parity "a site of the parity")
add_accessor_test(component "a component")
