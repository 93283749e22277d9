if(NOT TARGET program_fixture)
  return()
endif()
hone_add_tests(core_tests LABEL launcher SOURCES
  accounts_test.cpp comparison_test.cpp later_comparison_test.cpp pacing_test.cpp registry_test.cpp
  variants_test.cpp)
hone_add_tests(core_tests DRIVER standin
  SOURCES auto_test.cpp cancel_test.cpp constants_test.cpp modes_test.cpp written_test.cpp
  LABEL launcher ALONE ModeAuto.ShortRunsAddUp*:ModeAuto.ProgramThatQueues*)
hone_add_tests(core_tests DRIVER gpu SOURCES state_test.cpp)
