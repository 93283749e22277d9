hone_add_tests(core_tests SOURCES occupancy_test.cpp pins_test.cpp space_test.cpp)
