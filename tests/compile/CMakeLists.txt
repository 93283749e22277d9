hone_add_tests(hone_compile_tests
  SOURCES fixture.cpp compile_test.cpp describe_test.cpp gather_test.cpp minimal_test.cpp
    traits_test.cpp
  LIBRARIES hone_core LABEL compiler)
