hone_add_tests(core_tests LABEL compiler
  SOURCES host_code_test.cpp scaling_test.cpp scanner_test.cpp)
