# The heavy kernels, and the spaces and formats that the library holds them for. Light families share
# a unit, as nvcc takes long to read the headers.

set(device Kokkos::DefaultExecutionSpace)
set(spaces ${device})
if(Kokkos_ENABLE_CUDA AND QUARKOS_ENABLE_HOST_KERNELS)
  list(APPEND spaces Kokkos::DefaultHostExecutionSpace)
endif()

function(add_unit name)
  quarkos_instantiate(quarkos ${name} SPACES ${spaces} FORMATS double float FAMILIES ${ARGN})
endfunction()

# For tests and benchmarks, which compile these for other layouts.
set(QUARKOS_HISQ_FAMILIES staples_force inner_paths fat_links long_links outer_product force projection hisq)
list(TRANSFORM QUARKOS_HISQ_FAMILIES PREPEND hisq/)
set(QUARKOS_HISQ_FAMILIES ${QUARKOS_HISQ_FAMILIES} PARENT_SCOPE)

add_unit(staples hisq/staples_force hisq/inner_paths)
add_unit(smearing hisq/fat_links hisq/long_links hisq/outer_product hisq/force)
add_unit(projection hisq/projection hisq/hisq)
add_unit(action gauge/force gauge/loop_sums gauge/link_update)
add_unit(links kernel/random gauge/momentum gauge/observables gauge/polyakov gauge/unitary)
add_unit(files io/gauge_file io/npy_fields io/modes_file)
add_unit(dynamics md/integrator md/hmc md/hisq_term)
add_unit(staggered_solver solver/staggered)
add_unit(modes solver/basis solver/eigensolver)
if(QUARKOS_ENABLE_WILSON)
  add_unit(wilson_solver solver/wilson)
  set(wilson dirac/wilson)
endif()

# A host's staggered operators keep their links in Half as these.
if(NOT Kokkos_ENABLE_CUDA OR QUARKOS_ENABLE_HOST_KERNELS)
  list(GET spaces -1 host)
  quarkos_instantiate(quarkos dirac SPACES ${host} FORMATS detail::Shorts FAMILIES dirac/links)
endif()

# The operators, by the reals of their links; detail::is_compiled tells users the same.
foreach(reals 18 13 12 9 8)
  set(formats double float Half)
  set(format_spaces ${spaces})
  set(families dirac/improved dirac/naive ${wilson})
  if(reals LESS 18)
    list(TRANSFORM formats REPLACE ".+" "Compressed<\\0, ${reals}>")
  endif()
  if(reals LESS 18 AND NOT QUARKOS_ALL_LINK_FORMATS)
    set(format_spaces ${device})
    if(reals MATCHES "13|9")
      set(families dirac/improved)
    else()
      list(REMOVE_ITEM families dirac/improved)
    endif()
  endif()
  quarkos_instantiate(quarkos dirac SPACES ${format_spaces} FORMATS ${formats}
                      FAMILIES dirac/links ${families})
endforeach()
