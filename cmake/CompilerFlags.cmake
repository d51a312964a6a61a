include(CheckCXXSymbolExists)
include(CMakePushCheckState)

# Users' code must see the same instruction set as the library: both inline the same SIMD packs.
set(QUARKOS_ARCH_FLAGS "")
if(QUARKOS_HOST_ARCH)
  set(QUARKOS_ARCH_FLAGS "-march=${QUARKOS_HOST_ARCH}")
endif()

# A pack is as wide as the widest vectors that those flags, or Kokkos' own, allow.
get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
string(REGEX MATCHALL "-m(arch|cpu)=[A-Za-z0-9_.+-]+" kokkos_arch_flags "${kokkos_options}")
cmake_push_check_state(RESET)
list(JOIN kokkos_arch_flags " " CMAKE_REQUIRED_FLAGS)
string(APPEND CMAKE_REQUIRED_FLAGS " ${QUARKOS_ARCH_FLAGS}")
set(CMAKE_REQUIRED_QUIET ON)
set(QUARKOS_SIMD_BYTES 16)
foreach(macro_and_bytes "__AVX__;32" "__AVX512F__;64")
  list(GET macro_and_bytes 0 macro)
  unset(QUARKOS_HAS_MACRO CACHE)
  check_cxx_symbol_exists(${macro} "" QUARKOS_HAS_MACRO)
  if(QUARKOS_HAS_MACRO)
    list(GET macro_and_bytes 1 QUARKOS_SIMD_BYTES)
  endif()
endforeach()
unset(QUARKOS_HAS_MACRO CACHE)
cmake_pop_check_state()
message(STATUS "Quarkos: host SIMD packs of ${QUARKOS_SIMD_BYTES} bytes")

# What all code with kernels gets, applications' too. Contraction is off so that every copy of a
# formula rounds alike, which is what keeps the bits the same on any rank grid. Without errno, square
# roots of packs are one instruction.
set(QUARKOS_KERNEL_FLAGS ${QUARKOS_ARCH_FLAGS} -ffp-contract=off -fno-math-errno)
if(Kokkos_ENABLE_CUDA)
  list(APPEND QUARKOS_KERNEL_FLAGS --fmad=false)
endif()

# A linker keeps one copy of each inline function, and an application's comes first. If that was built
# at -O0, the library's kernels would call it. Hidden, a shared library's own copies are safe, and a
# static one's are once they are local to their objects.
function(quarkos_keep_own_inline_functions target)
  set_target_properties(${target} PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
  # Outside their section groups, GCC's unique symbols would clash.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  get_target_property(type ${target} TYPE)
  get_target_property(optimized_at_link ${target} INTERPROCEDURAL_OPTIMIZATION)
  if(type STREQUAL "STATIC_LIBRARY" AND NOT optimized_at_link)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND "${CMAKE_OBJCOPY}" --localize-hidden --remove-section=.group $<TARGET_FILE:${target}>)
  endif()
endfunction()

# The flags of the project's own code.
function(quarkos_set_flags target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  if(Kokkos_ENABLE_CUDA)
    # nvcc rewrites designated initialisers into forms that draw warnings.
    target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
  else()
    target_compile_options(${target} PRIVATE -Wpedantic)
  endif()
  if(CMAKE_UNITY_BUILD)
    # GCC takes the included sources for headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(QUARKOS_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
    if(Kokkos_ENABLE_CUDA)
      target_compile_options(${target} PRIVATE --Werror=all-warnings)
    endif()
  endif()
endfunction()
