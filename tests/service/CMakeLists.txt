hone_add_tests(api_tests SOURCES error_test.cpp)
hone_add_tests(api_tests DRIVER both
  SOURCES constants_test.cpp dull_launch_test.cpp launch_test.cpp memory_test.cpp parameter_test.cpp
          rewriting_test.cpp settings_test.cpp specialisation_test.cpp states_test.cpp)
hone_add_tests(api_tests DRIVER standin
  SOURCES attribute_test.cpp choice_test.cpp line_info_test.cpp machine_test.cpp
          precision_test.cpp rewriting_search_test.cpp)
hone_add_tests(api_tests DRIVER standin LABEL threads ALONE LibraryInModeAuto.KernelThatRunsOften*
  SOURCES auto_mode_test.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES assumption_gpu_test.cpp attribute_gpu_test.cpp gpu_test.cpp)
