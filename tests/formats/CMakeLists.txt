if(NOT TARGET hone_cli)
  return()
endif()

# cli_fixture comes from tests/cli.
hone_add_tests(formats_unit_tests SOURCES problem_test.cpp python_test.cpp LIBRARIES hone_cli_parts)
hone_add_tests(formats_command_tests SOURCES command_test.cpp LIBRARIES cli_fixture
  DRIVER standin LABEL compiler)
hone_add_tests(formats_device_tests SOURCES device_test.cpp LIBRARIES cli_fixture DRIVER both)
