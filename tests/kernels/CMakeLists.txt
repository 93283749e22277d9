hone_add_tests(hone_kernel_tests DRIVER both
  SOURCES benchmark_test.cpp reference_test.cpp tuning_test.cpp
  LIBRARIES hone_benchmark hone_workloads)

hone_add_tests(hone_kernel_offline_tests
  SOURCES benchmark_output_test.cpp catalogue_test.cpp
  LIBRARIES hone_benchmark hone_dependencies hone_workloads)
