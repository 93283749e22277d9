hone_add_tests(core_tests SOURCES layout_test.cpp)
hone_add_tests(core_tests DRIVER standin SOURCES workspace_test.cpp)
