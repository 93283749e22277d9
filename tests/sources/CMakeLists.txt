hone_add_tests(hone_sources_tests
  SOURCES ../compile/fixture.cpp files_test.cpp standard_headers_test.cpp
  LIBRARIES hone_core)
