quarkos_add_unit_test(gauge action.cpp gauge.cpp momentum.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  quarkos_instantiate(test_gauge gpu_layout SPACES ${gpu_layout_on_host} FORMATS double
                      FAMILIES gauge/force gauge/link_update gauge/loop_sums)
endif()
