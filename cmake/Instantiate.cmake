# quarkos_instantiate(target name SPACES s... FORMATS f... FAMILIES topic/family...)
#
# Adds a translation unit for each space and format. It names them in the namespace quarkos::unit, and
# includes each family's src/topic/family.tpp, which ends with its explicit instantiations.
function(quarkos_instantiate target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SPACES;FORMATS;FAMILIES")
  list(TRANSFORM arg_FAMILIES REPLACE ".+" "#include \"\\0.tpp\"")
  list(JOIN arg_FAMILIES "\n" includes)
  foreach(space IN LISTS arg_SPACES)
    foreach(format IN LISTS arg_FORMATS)
      string(COMPARE EQUAL "${format}" double QUARKOS_UNIT_IN_DOUBLE)
      string(REGEX MATCH Half QUARKOS_UNIT_IN_HALF "${format}")
      string(REGEX REPLACE "Kokkos|Default|Execution|Compressed|detail|WithLayout" "" label "${name} ${format} ${space}")
      string(REGEX REPLACE "[^A-Za-z0-9]+" "_" label "${label}")
      set(unit "${CMAKE_CURRENT_BINARY_DIR}/units/${label}.cpp")
      configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unit.cpp.in" "${unit}" @ONLY)
      target_sources(${target} PRIVATE "${unit}")
      # A unity build can join only units that agree on quarkos::unit.
      string(REGEX REPLACE "^${name}" families group "${label}")
      set_source_files_properties("${unit}" PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
