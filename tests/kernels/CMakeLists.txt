find_program(HONE_REFERENCE_NVCC nvcc HINTS ${HONE_CUDA_INCLUDE_DIR}/../bin)
mark_as_advanced(HONE_REFERENCE_NVCC)
target_compile_definitions(api_tests PRIVATE REFERENCE_NVCC="${HONE_REFERENCE_NVCC}")
if(NOT HONE_TEST_LABEL)
  target_link_libraries(api_tests PRIVATE hone_benchmark hone_workloads)
endif()

hone_add_tests(api_tests SOURCES benchmark_output_test.cpp catalogue_test.cpp)
hone_add_tests(api_tests DRIVER both
  SOURCES benchmark_test.cpp data_sets_test.cpp reference_test.cpp tuning_test.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES nvcc_bits_test.cpp nvcc_kernel.cpp rounding_test.cpp)
