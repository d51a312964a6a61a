quarkos_add_unit_test(gauge action.cpp gauge.cpp momentum.cpp)
target_link_libraries(test_gauge PRIVATE quarkos_test_gauge_support)
if(NOT Kokkos_ENABLE_CUDA)
  quarkos_instantiate(test_gauge gpu_layout SPACES ${gpu_layout_on_host} FORMATS double
                      FAMILIES gauge/force gauge/link_update gauge/loop_sums)
endif()
