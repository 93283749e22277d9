hone_add_tests(core_tests SOURCES division_test.cpp)
hone_add_tests(core_tests LABEL compiler
  SOURCES constants_test.cpp generated_test.cpp generator.cpp independence_test.cpp
          map_threads_test.cpp pointers_test.cpp quotients_test.cpp small_passes_test.cpp
          specimen.cpp)
hone_add_tests(core_tests DRIVER gpu SOURCES generated_gpu_test.cpp quotients_gpu_test.cpp)
