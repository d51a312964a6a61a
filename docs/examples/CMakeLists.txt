# Each example checks its own result, so it is also a test.
foreach(example 01_hisq_force 02_ape_smearing)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE Quarkos::quarkos)
  quarkos_set_flags(example_${example})
  quarkos_add_mpi_test(example_${example} RANKS 1 2 COMMAND example_${example})
endforeach()
