hone_add_tests(hone_ipc_tests SOURCES ipc_test.cpp LIBRARIES hone_core LABEL threads)
