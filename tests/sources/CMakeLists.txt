hone_add_tests(core_tests LABEL compiler
  SOURCES files_test.cpp libraries_test.cpp precompiled_test.cpp standard_headers_test.cpp)
hone_add_tests(core_tests SOURCES conformance_test.cpp)
hone_add_tests(api_tests SOURCES nvcc_test.cpp)
hone_add_tests(api_tests DRIVER both SOURCES linking_test.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES launch_test.cpp)
