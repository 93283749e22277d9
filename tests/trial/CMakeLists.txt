hone_add_tests(trial_tests SOURCES layout_test.cpp LIBRARIES hone_core)
