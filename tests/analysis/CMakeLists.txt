hone_add_tests(core_tests LABEL compiler
  SOURCES block_use_test.cpp instruction_test.cpp offer_test.cpp unset_globals_test.cpp)
hone_add_tests(api_tests DRIVER both SOURCES launch_test.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES gpu_test.cpp)
