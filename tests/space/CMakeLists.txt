hone_add_tests(space_tests
  SOURCES occupancy_test.cpp pins_test.cpp space_test.cpp ../search/tune_test.cpp
  LIBRARIES hone_core)
