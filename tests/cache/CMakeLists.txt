hone_add_tests(hone_cache_tests SOURCES cache_test.cpp hazard_test.cpp LIBRARIES hone_core)
