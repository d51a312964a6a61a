quarkos_add_unit_test(manners scratch.cpp side_by_side.cpp steady_state.cpp)
