# The linker must not bind the LIBRARY's kernels to the unoptimised inline functions of an
# application's OBJECT. So the library may hold such a function only under a local symbol.
cmake_minimum_required(VERSION 3.22)

# Gives the functions for SIMD packs that `file` defines or needs, by their types in nm's letters.
function(pack_functions file types result)
  execute_process(COMMAND "${NM}" --portability "${file}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\n_ZN?K?7quarkos[^ \n]*Pack[^ \n]* [${types}]" symbols "${table}")
  list(TRANSFORM symbols REPLACE "\n| .$" "")
  list(REMOVE_DUPLICATES symbols)
  set(${result} "${symbols}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE object "${APPLICATION}/*own_kernel.cpp.o")
file(GLOB_RECURSE library "${PREFIX}/*/libquarkos.a" "${PREFIX}/*/libquarkos.so")
pack_functions("${object}" W unoptimised)
pack_functions("${library}" t local)
pack_functions("${library}" TWUw open)

set(kept 0)
foreach(symbol IN LISTS unoptimised)
  if(symbol IN_LIST open)
    message(SEND_ERROR "The application's copy of ${symbol} would replace the library's")
  elseif(symbol IN_LIST local)
    math(EXPR kept "${kept} + 1")
  endif()
endforeach()
if(kept EQUAL 0)
  message(FATAL_ERROR "The application and the library share no function, so nothing was checked")
endif()
