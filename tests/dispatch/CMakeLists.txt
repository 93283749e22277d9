hone_add_tests(dispatch_tests
  SOURCES argument_test.cpp globals_test.cpp repeat_test.cpp
  LIBRARIES hone_service_fixture
  DRIVER both)
