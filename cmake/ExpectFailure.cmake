# Runs COMMAND, which must fail with output that matches PATTERN, and with STATUS if that is given.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output
                ERROR_VARIABLE output)
if(status EQUAL 0 OR (STATUS AND NOT status EQUAL STATUS) OR NOT output MATCHES "${PATTERN}")
  message(FATAL_ERROR "expected a failure ${STATUS} with '${PATTERN}', but got ${status} and:\n${output}")
endif()
