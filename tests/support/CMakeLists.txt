hone_add_tests(core_tests
  SOURCES files_test.cpp log_test.cpp output_file_test.cpp settings_test.cpp text_test.cpp)
