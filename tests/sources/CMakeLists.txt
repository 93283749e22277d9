hone_add_tests(hone_sources_tests
  SOURCES ../compile/fixture.cpp files_test.cpp standard_headers_test.cpp
  LIBRARIES hone_core LABEL compiler)
hone_add_tests(precompiled_tests SOURCES ../compile/fixture.cpp precompiled_test.cpp
  LIBRARIES hone_core LABEL compiler)
hone_add_tests(nvcc_tests SOURCES nvcc_test.cpp LIBRARIES hone_service_fixture)
hone_add_tests(sources_gpu_tests SOURCES launch_test.cpp LIBRARIES hone_service_fixture DRIVER gpu)
