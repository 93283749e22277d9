if(NOT TARGET hone_cli)
  return()
endif()

hone_add_tests(api_tests SOURCES analysis_test.cpp formats_test.cpp page_test.cpp)
hone_add_tests(api_tests DRIVER standin SOURCES command_test.cpp)
