hone_add_tests(core_tests
  SOURCES axes_test.cpp occupancy_test.cpp pins_test.cpp shape_axis_test.cpp space_test.cpp)
