add_library(hone_benchmark STATIC measure.cpp output.cpp)
hone_configure_test_target(hone_benchmark)
hone_unite(hone_benchmark)
target_include_directories(hone_benchmark PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(hone_benchmark PUBLIC hone_workloads PRIVATE hone_dependencies)

add_executable(hone-bench-kernels main.cpp ../runtime/support/io/descriptor.cpp
  ../runtime/support/io/files.cpp ../runtime/support/io/output_file.cpp ../runtime/support/text.cpp)
target_include_directories(hone-bench-kernels PRIVATE ../runtime)
hone_configure_test_target(hone-bench-kernels)
hone_unite(hone-bench-kernels AS all)
target_link_libraries(hone-bench-kernels PRIVATE hone_benchmark hone_dependencies)
hone_place_target(hone-bench-kernels ${HONE_BIN_DIR})

add_executable(hone-bench-axes axes.cpp)
hone_configure_test_target(hone-bench-axes)
target_link_libraries(hone-bench-axes PRIVATE hone_benchmark)
hone_place_target(hone-bench-axes ${HONE_BIN_DIR})

add_executable(hone-simulate-ranks ranks.cpp)
hone_configure_target(hone-simulate-ranks)
target_link_libraries(hone-simulate-ranks PRIVATE hone_core)
hone_place_target(hone-simulate-ranks ${HONE_BIN_DIR})

# What compare/ drives hone through.
add_library(hone_bridge MODULE bridge.cpp bridge_launch.cpp)
hone_configure_target(hone_bridge)
hone_unite(hone_bridge)
target_link_libraries(hone_bridge PRIVATE hone_benchmark hone_dependencies)
hone_place_target(hone_bridge ${HONE_LIB_DIR})

add_subdirectory(solver)

get_directory_property(standin_dir DIRECTORY ${PROJECT_SOURCE_DIR}/tests DEFINITION HONE_STANDIN_DIR)
add_test(NAME standin.bench.RefusesToPrintTimes COMMAND hone-bench-kernels)
set_tests_properties(standin.bench.RefusesToPrintTimes PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${standin_dir}
  ENVIRONMENT HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
  PASS_REGULAR_EXPRESSION "nothing was timed: .*stand-in" FAIL_REGULAR_EXPRESSION "speed-up")

add_test(NAME bench.ListsTheKernelsForAnUnknownName COMMAND hone-bench-kernels --only saxpi)
set_tests_properties(bench.ListsTheKernelsForAnUnknownName PROPERTIES
  PASS_REGULAR_EXPRESSION "no kernel is named saxpi.* saxpy")

add_test(NAME gpu.bench.PrintsTheTable
  COMMAND hone-bench-kernels --kernels ${PROJECT_SOURCE_DIR}/kernels_src --only saxpy)
set_tests_properties(gpu.bench.PrintsTheTable PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 300
  ENVIRONMENT "HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;HONE_MODE=retune"
  PASS_REGULAR_EXPRESSION "Geometric mean" FAIL_REGULAR_EXPRESSION "is \\*\\*wrong"
  SKIP_REGULAR_EXPRESSION "no NVIDIA driver;no GPU")
