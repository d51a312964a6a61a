# The tests are C99 programs that know only the header and libquda, as MILC does.
enable_language(C)
find_package(MPI REQUIRED COMPONENTS C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD OFF) # C compiles fast
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${QUARKOS_WARNINGS_AS_ERRORS}>:-Werror>
                    $<$<CONFIG:Release>:-O2>)
if(Kokkos_ENABLE_CUDA)
  # libquda needs NVIDIA's driver, which a machine that only builds may lack.
  add_link_options(-Wl,--allow-shlib-undefined)
endif()

add_library(test_milc_objects OBJECT client.c gauge.c hisq.c main.c misuse.c plain.c reference.c
            solvers.c sources.c)
target_link_libraries(test_milc_objects PUBLIC quarkos_milc m)
get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
if(kokkos_type STREQUAL "SHARED_LIBRARY" AND NOT Kokkos_ENABLE_CUDA)
  # libquda loads a shared Kokkos, which may ask for link options of its programs.
  target_link_libraries(test_milc_objects INTERFACE $<LINK_ONLY:Kokkos::kokkos>)
endif()

add_executable(test_milc layout.c machine.c)
target_compile_definitions(test_milc PRIVATE WITH_MPI LIKE_MILC)
target_link_libraries(test_milc PRIVATE test_milc_objects MPI::MPI_C)
quarkos_add_mpi_test(milc RANKS 1 2 3 4 COMMAND test_milc plain)
quarkos_add_mpi_test(milc_odd_volume RANKS 16 COMMAND test_milc operator)
quarkos_add_mpi_test(milc_reference RANKS 1 2 COMMAND test_milc reference)

add_executable(test_milc_untold layout.c machine.c)
target_compile_definitions(test_milc_untold PRIVATE WITH_MPI)
target_link_libraries(test_milc_untold PRIVATE test_milc_objects MPI::MPI_C)
quarkos_add_mpi_test(milc_untold_layout RANKS 2 4 COMMAND test_milc_untold operator)

add_executable(test_milc_serial layout.c machine.c)
target_link_libraries(test_milc_serial PRIVATE test_milc_objects)
add_test(NAME milc.serial COMMAND test_milc_serial plain)
set_tests_properties(milc.serial PROPERTIES TIMEOUT 600
                     ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=2")

# add_misuse_test(name serial|mpi pattern)
function(add_misuse_test name machine pattern)
  set(program COMMAND test_milc_serial)
  if(machine STREQUAL "mpi")
    set(program RANKS 2 COMMAND test_milc)
  endif()
  quarkos_add_failing_test(milc_error.${name} "quarkos: error on rank [0-9]+ in ${pattern}" STATUS 1
                           ${program} ${name})
endfunction()

add_misuse_test(grid mpi "qudaInit: .*needs 4 ranks")
add_misuse_test(one_rank mpi "qudaLoadKSLink: w is a null pointer")
add_misuse_test(no_phases mpi "qudaLoadUnitarizedLink: .*staggered phases")
add_misuse_test(nan_source mpi "qudaInvert: .*NaN")
add_misuse_test(no_tolerance serial "qudaInvert: both tolerances are 0")
add_misuse_test(eigenvector_file serial "qudaInvertDeflatable: QUDA.s files .*WANT_FN_CG_GPU")
add_misuse_test(zero_links mpi "qudaDslash: the fat links are all zero.*KSCGSTORE")
add_misuse_test(precision serial "qudaLoadKSLink: a precision is 3")
add_misuse_test(not_unitary serial "qudaUnitarizeSU3Phased: .*further than 0.0001")
add_misuse_test(shapes serial "qudaGaugeForcePhased: .*without WANT_GF_GPU")
add_misuse_test(open_loop serial "qudaGaugeLoopTracePhased: a loop is not closed")
add_misuse_test(small_site serial "qudaMomAction: .*do not fit in a site")
add_misuse_test(site_order mpi "qudaInit: MILC keeps the site .* at index .*layout_hyper_prime")
add_misuse_test(no_boxes mpi "qudaInit: MILC keeps the site .* on another rank")
add_misuse_test(chairs mpi "qudaGaugeForcePhased: .*without WANT_GF_GPU")
add_misuse_test(freed_twice serial "qudaFreePinned: .*freed already")
add_misuse_test(finalized serial "qudaMomAction: qudaFinalize has been called")
add_misuse_test(plain mpi "qudaInit: tuning cache .*no-such-folder")
set_property(TEST milc_error.plain APPEND PROPERTY ENVIRONMENT
             "QUARKOS_TUNING_CACHE=${CMAKE_CURRENT_BINARY_DIR}/no-such-folder/cache.json")

# add_header_test(name pattern definitions...) compiles the header as MILC would with that action.
function(add_header_test name pattern)
  add_test(NAME milc_header.${name}
           COMMAND ${CMAKE_C_COMPILER} -E -DUNITARIZE_U3=0 -DUNITARIZE_SU3=1 -DUNITARIZE_NONE=0
                   -DUNITARIZE_ROOT=2 -DUNITARIZE_RATIONAL=3 -DUNITARIZE_ANALYTIC=5 ${ARGN}
                   "${PROJECT_SOURCE_DIR}/src/milc/include/quda_milc_interface.h")
  if(pattern)
    set_tests_properties(milc_header.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: .*${pattern}")
  endif()
endfunction()

set(hisq -DUNITARIZATION_METHOD=5 -DUNITARIZATION_GROUP)
add_header_test(u3 "" -DUSE_FL_GPU -DUSE_FF_GPU -DUSE_GF_GPU ${hisq}=0)
add_header_test(su3_solver "" -DUSE_CG_GPU ${hisq}=1)
add_header_test(su3_links "not SU" -DUSE_FL_GPU ${hisq}=1)
add_header_test(su3_force "not SU" -DUSE_FF_GPU ${hisq}=1)
add_header_test(unprojected "no other projection" -DUSE_FL_GPU -DUNITARIZATION_METHOD=0
                -DUNITARIZATION_GROUP=0)
add_header_test(multigrid "WANT_MULTIGRID" -DMULTIGRID)
add_header_test(clover "WANT_CL_BCG_GPU" -DUSE_CL_GPU)
add_header_test(anisotropy "isotropic" -DUSE_GF_GPU -DANISOTROPY)

add_test(NAME install.milc
         COMMAND ${CMAKE_COMMAND} "-DPREFIX=${CMAKE_CURRENT_BINARY_DIR}/../install/prefix"
                 "-DNM=${CMAKE_NM}" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_install.cmake")
set_tests_properties(install.milc PROPERTIES FIXTURES_REQUIRED installed)
