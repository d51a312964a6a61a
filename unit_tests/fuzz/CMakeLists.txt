# The fuzzers hold their own, instrumented copies of the parsers, which need neither Kokkos nor MPI.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(CMAKE_UNITY_BUILD OFF) # file-local names are unique only within a topic
set(library "${PROJECT_SOURCE_DIR}/src")

add_library(quarkos_fuzzed_parsers STATIC
  header_properties.cpp
  "${library}/runtime/tuning_cache.cpp"
  "${library}/io/formats.cpp"
  "${library}/io/header_text.cpp"
  "${library}/io/labels.cpp"
  "${library}/io/lime_reader.cpp"
  "${library}/io/lime_records.cpp"
  "${library}/io/lime_writer.cpp"
  "${library}/io/milc.cpp"
  "${library}/io/modes_header.cpp"
  "${library}/io/nersc.cpp"
  "${library}/io/npy.cpp"
  "${library}/io/openqcd.cpp"
  "${library}/io/payload.cpp"
  "${library}/io/xml_text.cpp"
  "${library}/md/ensemble_options.cpp"
  "${library}/md/history.cpp"
  "${library}/md/scheme_table.cpp"
  "${library}/md/statistics.cpp")
target_include_directories(quarkos_fuzzed_parsers
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${library}" ..)
target_link_libraries(quarkos_fuzzed_parsers PRIVATE nlohmann_json::nlohmann_json)
target_compile_features(quarkos_fuzzed_parsers PUBLIC cxx_std_20)
target_compile_definitions(quarkos_fuzzed_parsers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(quarkos_fuzzed_parsers PUBLIC -fsanitize=fuzzer-no-link ${sanitizers})
target_link_options(quarkos_fuzzed_parsers PUBLIC -fsanitize=fuzzer-no-link ${sanitizers})
quarkos_set_flags(quarkos_fuzzed_parsers)

add_executable(fuzz_seeds seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE quarkos_fuzzed_parsers)
quarkos_set_flags(fuzz_seeds)
add_test(NAME fuzz.seeds COMMAND fuzz_seeds "${CMAKE_CURRENT_BINARY_DIR}/corpus")
set_tests_properties(fuzz.seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)

foreach(parser milc nersc lime openqcd npy modes tuning_cache run_texts)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE quarkos_fuzzed_parsers)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  quarkos_set_flags(fuzz_${parser})
  add_test(NAME fuzz.${parser}
           COMMAND fuzz_${parser} -seed=1 -runs=20000 -malloc_limit_mb=16 -verbosity=0
                   corpus/${parser})
  set_tests_properties(fuzz.${parser} PROPERTIES FIXTURES_REQUIRED fuzz_seeds TIMEOUT 600)
endforeach()
