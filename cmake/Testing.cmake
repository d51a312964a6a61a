# Open MPI refuses root and more ranks than cores, and pins ranks in a way that starves their
# threads. Other MPIs ignore these variables.
set(QUARKOS_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMP_PROC_BIND=false OMP_WAIT_POLICY=passive)
# It also waits two seconds after each job that fails, as many tests' jobs must.
list(APPEND QUARKOS_TEST_ENVIRONMENT OMPI_MCA_odls_base_sigkill_timeout=0)
# MPI fails AddressSanitizer's leak check, and a test asks for more memory than there is.
list(APPEND QUARKOS_TEST_ENVIRONMENT ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)

# quarkos_add_mpi_test(name RANKS 1 2 ... COMMAND target args...) adds the tests name.np1, ...
# One rank runs on two threads, and several ranks on one each.
function(quarkos_add_mpi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RANKS;COMMAND")
  list(POP_FRONT arg_COMMAND target)
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.np${ranks}
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                     $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${arg_COMMAND})
    set(threads 1)
    if(ranks EQUAL 1)
      set(threads 2)
    endif()
    set_tests_properties(${name}.np${ranks} PROPERTIES
                         ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=${threads}"
                         PROCESSORS ${ranks} TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# quarkos_add_failing_test(name pattern [STATUS n] [RANKS n] COMMAND target args...) adds a test of a
# program that must end with that message. Without RANKS it runs with no launcher.
function(quarkos_add_failing_test name pattern)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "STATUS;RANKS" "COMMAND")
  list(POP_FRONT arg_COMMAND target)
  set(command $<TARGET_FILE:${target}>)
  if(arg_RANKS)
    set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${arg_RANKS} ${MPIEXEC_PREFLAGS}
                ${command} ${MPIEXEC_POSTFLAGS})
  endif()
  list(APPEND command ${arg_COMMAND})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" "-DPATTERN=${pattern}"
                   "-DSTATUS=${arg_STATUS}" -P "${PROJECT_SOURCE_DIR}/cmake/ExpectFailure.cmake")
  set_tests_properties(${name} PROPERTIES TIMEOUT 120
                       ENVIRONMENT "${QUARKOS_TEST_ENVIRONMENT};OMP_NUM_THREADS=1")
endfunction()
