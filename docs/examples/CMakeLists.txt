# Each example checks its own result, so it is also a test.
foreach(example 01_hisq_force 02_ape_smearing 03_own_stencil 05_own_views 06_pion_correlator
                07_fields_tour 08_operators_tour 09_kernels_tour 10_halo_by_hand
                11_own_operator)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE Quarkos::quarkos)
  quarkos_set_flags(example_${example})
  quarkos_add_mpi_test(example_${example} RANKS 1 2 COMMAND example_${example})
endforeach()

# A run that is broken after two trajectories, and goes on with other ranks, must end in the same
# file as an unbroken one. Warming up makes sure that the links move.
add_executable(example_04_hmc 04_hmc.cpp)
target_link_libraries(example_04_hmc PRIVATE Quarkos::quarkos)
quarkos_set_flags(example_04_hmc)
set(hmc example_04_hmc --warmup 3 --last 4 --length 0.3 --steps 3)
quarkos_add_mpi_test(example_04_hmc RANKS 1 COMMAND ${hmc} --save unbroken)
quarkos_add_mpi_test(example_04_hmc_resumed RANKS 2
                     COMMAND ${hmc} --start unbroken.2 --first 3 --save resumed)
add_test(NAME example_04_hmc_same_bits
         COMMAND "${CMAKE_COMMAND}" -E compare_files unbroken.4 resumed.4)
set_tests_properties(example_04_hmc.np1 PROPERTIES FIXTURES_SETUP hmc_unbroken)
set_tests_properties(example_04_hmc_resumed.np2 PROPERTIES
                     FIXTURES_REQUIRED hmc_unbroken FIXTURES_SETUP hmc_resumed)
set_tests_properties(example_04_hmc_same_bits PROPERTIES FIXTURES_REQUIRED hmc_resumed)

add_test(NAME docs_show_examples
         COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/check_excerpts.cmake")
