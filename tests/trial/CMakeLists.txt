hone_add_tests(trial_tests SOURCES layout_test.cpp LIBRARIES hone_core)
hone_add_tests(workspace_tests SOURCES workspace_test.cpp LIBRARIES hone_core DRIVER standin)
