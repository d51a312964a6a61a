quarkos_add_unit_test(manners side_by_side.cpp steady_state.cpp)
