hone_add_tests(hone_host_code_tests
  SOURCES ../compile/fixture.cpp host_code_test.cpp scaling_test.cpp scanner_test.cpp
  LIBRARIES hone_core LABEL compiler)
