hone_add_tests(core_tests SOURCES choice_test.cpp launch_rule_test.cpp model_test.cpp)
