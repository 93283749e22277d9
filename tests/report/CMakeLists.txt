if(NOT TARGET hone_cli)
  return()
endif()

hone_add_tests(report_unit_tests SOURCES findings_test.cpp formats_test.cpp page_test.cpp
  LIBRARIES hone_cli_parts)
hone_add_tests(report_tests SOURCES command_test.cpp LIBRARIES cli_fixture DRIVER standin)
