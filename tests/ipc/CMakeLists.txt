hone_add_tests(core_tests LABEL threads SOURCES ipc_test.cpp)
