if(NOT TARGET hone_cli)
  return()
endif()

hone_add_tests(core_tests SOURCES problem_test.cpp python_test.cpp)
hone_add_tests(core_tests DRIVER standin LABEL compiler SOURCES command_test.cpp)
hone_add_tests(core_tests DRIVER both SOURCES device_test.cpp)
