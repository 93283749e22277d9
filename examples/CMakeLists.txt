set(kernels ${PROJECT_SOURCE_DIR}/kernels_src)
# How the log line starts when hone falls back, which still gives the right result.
set(not_tuned "baseline on ")
get_directory_property(standin_dir DIRECTORY ${PROJECT_SOURCE_DIR}/tests DEFINITION HONE_STANDIN_DIR)

find_program(HONE_COMPUTE_SANITIZER compute-sanitizer HINTS ${HONE_CUDA_INCLUDE_DIR}/../bin)
mark_as_advanced(HONE_COMPUTE_SANITIZER)

# In a project of your own, add_executable and target_link_libraries are all that you need.
function(hone_add_example name source)
  add_executable(hone_example_${name} ${source})
  target_link_libraries(hone_example_${name} PRIVATE hone::hone)
  set_target_properties(hone_example_${name} PROPERTIES OUTPUT_NAME ${name})
  hone_place_target(hone_example_${name} ${HONE_BIN_DIR}/examples)

  add_test(NAME gpu.example.${name} COMMAND hone_example_${name} ${kernels})
  set_tests_properties(gpu.example.${name} PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 300
    ENVIRONMENT "HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/gpu/${name};HONE_MODE=retune"
    FAIL_REGULAR_EXPRESSION "${not_tuned}" SKIP_REGULAR_EXPRESSION "no NVIDIA driver;no GPU")
  if(HONE_COMPUTE_SANITIZER)
    add_test(NAME gpu.sanitized.${name} COMMAND ${HONE_COMPUTE_SANITIZER} --error-exitcode 1
      $<TARGET_FILE:hone_example_${name}> ${kernels})
    set_tests_properties(gpu.sanitized.${name} PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 300
      ENVIRONMENT "HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/gpu/${name};HONE_MODE=retune"
      FAIL_REGULAR_EXPRESSION "${not_tuned}"
      SKIP_REGULAR_EXPRESSION "no NVIDIA driver;no GPU;before first instrumented API call")
  endif()
endfunction()

# A C++17 example, which also runs on the stand-in driver with the arguments that follow `name`.
function(hone_add_cxx_example name)
  hone_add_example(${name} ${name}.cpp)
  hone_configure_target(hone_example_${name})
  set_target_properties(hone_example_${name} PROPERTIES CXX_STANDARD 17)

  add_test(NAME standin.example.${name} COMMAND hone_example_${name} ${kernels} ${ARGN})
  set(variables HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/standin/${name}
    HONE_MODE=retune "HONE_FLAGS=-rest=baseline -ftz=auto -fold=auto")
  set_tests_properties(standin.example.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${variables}"
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${standin_dir}
    FAIL_REGULAR_EXPRESSION "${not_tuned}")
endfunction()

hone_add_cxx_example(quickstart)
hone_add_cxx_example(wave_solver 32)
hone_add_cxx_example(own_service)

if(TARGET hone::mpi)
  add_executable(hone_example_mpi_solver mpi_solver.cpp)
  target_link_libraries(hone_example_mpi_solver PRIVATE hone::mpi)
  hone_embed(hone_example_mpi_solver kernels/heat.cu)

  hone_configure_target(hone_example_mpi_solver)
  set_target_properties(hone_example_mpi_solver PROPERTIES OUTPUT_NAME mpi_solver CXX_STANDARD 17)
  hone_place_target(hone_example_mpi_solver ${HONE_BIN_DIR}/examples)
  add_dependencies(hone_embedded_headers hone_embed.hone_example_mpi_solver.heat_cu)
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  hone_add_example(cuda_runtime cuda_runtime.cu)
  set_target_properties(hone_example_cuda_runtime PROPERTIES
    CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON CUDA_RUNTIME_LIBRARY Static)
endif()
