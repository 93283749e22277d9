hone_add_tests(core_tests LABEL compiler
  SOURCES fixture.cpp compile_test.cpp describe_test.cpp gather_test.cpp minimal_test.cpp
          traits_test.cpp)
