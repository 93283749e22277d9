hone_add_tests(core_tests SOURCES flow_graph_test.cpp fold_block_test.cpp parser_test.cpp)
hone_add_tests(core_tests LABEL compiler SOURCES assembly_test.cpp round_trip_test.cpp stage_test.cpp)
hone_add_tests(core_tests LABEL threads SOURCES ptx_memory_test.cpp)
hone_add_tests(core_tests DRIVER gpu SOURCES gpu_test.cpp)
