hone_add_tests(hone_model_tests SOURCES model_test.cpp LIBRARIES hone_core)
