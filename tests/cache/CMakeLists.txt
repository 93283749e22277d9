hone_add_tests(core_tests SOURCES cache_test.cpp hazard_test.cpp keys_test.cpp)
