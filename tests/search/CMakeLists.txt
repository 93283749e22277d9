hone_add_tests(core_tests SOURCES strategy_test.cpp tune_test.cpp)
if(TARGET hone_cli)
  hone_add_tests(core_tests SOURCES replay_test.cpp)
endif()
