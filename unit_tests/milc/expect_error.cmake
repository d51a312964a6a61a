# Runs COMMAND, which must fail with an error that matches PATTERN.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output
                ERROR_VARIABLE output)
if(NOT status EQUAL 1 OR NOT output MATCHES "quarkos: error on rank [0-9]+ in ${PATTERN}")
  message(FATAL_ERROR "expected the status 1 and '${PATTERN}', but got ${status} and:\n${output}")
endif()
