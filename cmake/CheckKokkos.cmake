# Refuses a Kokkos on which Quarkos would not build, or not be right. One that is a subproject has
# its back ends in the cache, and may give no version.
if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Quarkos needs Kokkos 3.4 or later, and ${Kokkos_DIR} has ${Kokkos_VERSION}")
endif()
foreach(back_end HIP SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${back_end} OR ";${Kokkos_DEVICES};" MATCHES ";${back_end};")
    message(FATAL_ERROR "This Kokkos has the ${back_end} back end, and the only GPU back end of "
                        "Quarkos is CUDA. Set Kokkos_ROOT to a Kokkos for CUDA or for the host.")
  endif()
endforeach()
if((Kokkos_ENABLE_CUDA OR ";${Kokkos_DEVICES};" MATCHES ";CUDA;") AND Kokkos_VERSION
   AND Kokkos_VERSION VERSION_LESS 4)
  message(FATAL_ERROR "With CUDA, Quarkos needs Kokkos 4 or later, and ${Kokkos_DIR} has "
                      "${Kokkos_VERSION}")
endif()
