quarkos_add_unit_test(failures one_rank.cpp ../io/files.cpp)
target_link_libraries(test_failures PRIVATE ZLIB::ZLIB)

add_executable(test_accessors accessors.cpp)
target_link_libraries(test_accessors PRIVATE Quarkos::quarkos)
quarkos_set_flags(test_accessors)
quarkos_add_mpi_test(accessors RANKS 2 COMMAND test_accessors ghosts)

function(add_accessor_test name pattern)
  quarkos_add_failing_test(accessors.${name} "quarkos: ${pattern}"
                           RANKS 2 COMMAND test_accessors ${name})
endfunction()

foreach(name split_axis past_border past_halo masked_face interior host_array)
  add_accessor_test(${name} "an accessor was given a site .* has no ghost there")
endforeach()
add_accessor_test(parity "an accessor was given a site of the parity")
add_accessor_test(component "an accessor was given a component")
add_accessor_test(loop_too_far "a kernel went to a site beyond the reach")
add_accessor_test(loop_corner "a kernel went to a site beyond the reach")
add_accessor_test(loop_parity "a kernel read a site of the parity")
add_accessor_test(loop_component "a kernel asked for a component")
add_accessor_test(loop_axis "a kernel named an axis")
