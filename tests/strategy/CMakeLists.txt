hone_add_tests(hone_strategy_tests SOURCES strategy_test.cpp LIBRARIES hone_strategy)

if(TARGET hone_cli)
  # cli_fixture comes from tests/cli.
  hone_add_tests(hone_replay_tests SOURCES replay_test.cpp LIBRARIES cli_fixture)
endif()
