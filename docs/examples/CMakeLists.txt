# Each example checks its own result, so it is also a test.
foreach(example 01_hisq_force 02_ape_smearing 03_own_stencil 05_own_views 06_pion_correlator
                07_fields_tour 08_operators_tour 09_kernels_tour 10_halo_by_hand
                11_own_operator)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE Quarkos::quarkos)
  quarkos_set_flags(example_${example})
  quarkos_add_mpi_test(example_${example} RANKS 1 2 COMMAND example_${example})
endforeach()

# Its folder must be new, or a second test would find nothing left to do.
add_executable(example_04_hmc 04_hmc.cpp)
target_link_libraries(example_04_hmc PRIVATE Quarkos::quarkos)
quarkos_set_flags(example_04_hmc)
quarkos_add_mpi_test(example_04_hmc RANKS 2 COMMAND example_04_hmc ensemble 1)
add_test(NAME example_04_hmc.clean COMMAND "${CMAKE_COMMAND}" -E rm -rf ensemble)
set_tests_properties(example_04_hmc.clean PROPERTIES FIXTURES_SETUP new_ensemble)
set_tests_properties(example_04_hmc.np2 PROPERTIES FIXTURES_REQUIRED new_ensemble)

add_test(NAME docs_show_examples
         COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/check_excerpts.cmake")

# Without optimisation it would take an hour. Its cost starts it first, so that others run beside it.
if(TARGET quarkos_cli)
  add_test(NAME tutorial
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run_tutorial.sh" $<TARGET_FILE_DIR:quarkos_cli>)
  set_tests_properties(tutorial PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 120
                       DISABLED $<NOT:$<CONFIG:Release,RelWithDebInfo>>
                       ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")
endif()
