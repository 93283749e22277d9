hone_add_tests(api_tests DRIVER both
  SOURCES argument_test.cpp deduction_test.cpp default_test.cpp globals_test.cpp repeat_test.cpp
          run_time_type_test.cpp struct_test.cpp)
hone_add_tests(core_tests DRIVER both SOURCES guard_test.cpp)
hone_add_tests(core_tests SOURCES variable_copy_test.cpp)

set_source_files_properties(per_thread_unit.cpp TARGET_DIRECTORY api_tests PROPERTIES
  COMPILE_DEFINITIONS CUDA_API_PER_THREAD_DEFAULT_STREAM SKIP_UNITY_BUILD_INCLUSION ON)
hone_add_tests(api_tests DRIVER standin SOURCES default_stream_test.cpp per_thread_unit.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES default_stream_gpu_test.cpp)

# NVIDIA's wheels are enough to build hone, but lack headers that this one needs on the host.
include(CheckIncludeFileCXX)
set(CMAKE_REQUIRED_INCLUDES ${HONE_CUDA_INCLUDE_DIR})
check_include_file_cxx(cuda_fp8.h HONE_HAS_SMALL_FLOATS)
if(HONE_HAS_SMALL_FLOATS)
  hone_add_tests(api_tests DRIVER both SOURCES small_float_test.cpp)
  hone_add_tests(api_tests DRIVER gpu SOURCES small_float_gpu_test.cpp)
endif()
