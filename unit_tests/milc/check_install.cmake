# The installed libquda lies apart from a real QUDA, needs no other part of Quarkos, and exports the
# functions of its header and nothing else.
set(home "${PREFIX}/lib/quarkos-milc")
file(GLOB strays "${PREFIX}/include/quda*" "${PREFIX}/lib*/libquda*")
if(strays OR NOT EXISTS "${home}/include/quda.h")
  message(FATAL_ERROR "files are missing from ${home}, or lie outside it: ${strays}")
endif()

execute_process(COMMAND "${NM}" --dynamic --demangle "${home}/lib/libquda.so"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(symbols MATCHES " U [^\n]*quarkos::[^\n]*")
  message(FATAL_ERROR "libquda needs ${CMAKE_MATCH_0}")
endif()

string(REGEX MATCHALL "[0-9a-f]+ [A-Za-z] [^\n]+" exported "${symbols}")
list(TRANSFORM exported REPLACE "^[0-9a-f]+ . " "")
file(READ "${home}/include/quda_milc_interface.h" header)
file(READ "${home}/include/quda.h" native)
string(REGEX MATCHALL "[A-Za-z_]*[qQ]uda[A-Za-z0-9]*\\(" declared "${header}${native}")
list(TRANSFORM declared REPLACE "\\(" "")
list(REMOVE_DUPLICATES declared)
list(SORT exported)
list(SORT declared)
if(NOT exported STREQUAL declared)
  message(FATAL_ERROR "libquda exports\n${exported}\nbut its header declares\n${declared}")
endif()
