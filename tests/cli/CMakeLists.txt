if(NOT TARGET hone_cli)
  return()
endif()

hone_add_test_library(cli_fixture fixture.cpp)
target_link_libraries(cli_fixture PUBLIC hone_test_common hone_cli_parts hone_dependencies)
add_dependencies(cli_fixture hone_cli hone_embed)
target_link_libraries(core_tests PRIVATE cli_fixture)
target_link_libraries(api_tests PRIVATE cli_fixture)

hone_add_tests(core_tests
  SOURCES cache_lookup_test.cpp contents_test.cpp explain_test.cpp expression_property_test.cpp
          expression_test.cpp npy_test.cpp numbers_test.cpp user_parameters_test.cpp)
hone_add_tests(core_tests SOURCES stats_report_test.cpp stats_test.cpp)
hone_add_tests(core_tests DRIVER standin SOURCES files_test.cpp line_info_test.cpp precision_test.cpp)
hone_add_tests(api_tests DRIVER standin
  SOURCES cache_test.cpp doctor_test.cpp inspect_test.cpp tune_parameters_test.cpp tune_test.cpp
          usage_test.cpp)
hone_add_tests(api_tests DRIVER both SOURCES device_test.cpp)
