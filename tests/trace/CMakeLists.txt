if(NOT EXISTS ${HONE_CUDA_INCLUDE_DIR}/nvtx3/nvToolsExt.h OR NOT TARGET hone_cli)
  add_test(NAME Trace.IsMissing COMMAND ${CMAKE_COMMAND} -E echo "no NVTX")
  set_tests_properties(Trace.IsMissing PROPERTIES SKIP_REGULAR_EXPRESSION "no NVTX")
  return()
endif()

add_library(nvtx_listener MODULE listener.cpp)
hone_configure_target(nvtx_listener)
target_link_libraries(nvtx_listener PRIVATE hone_dependencies)
hone_place_target(nvtx_listener ${HONE_STANDIN_DIR})

add_test(NAME standin.Trace.ProfilerSeesATuningAsNestedRanges
  COMMAND hone_cli tune ${PROJECT_SOURCE_DIR}/tests/standin/kernels/increment.cu increment
          --threads 1000 --retune -- random:1000 1000)
set_tests_properties(standin.Trace.ProfilerSeesATuningAsNestedRanges PROPERTIES TIMEOUT 300
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${HONE_STANDIN_DIR}
  ENVIRONMENT "NVTX_INJECTION64_PATH=${HONE_STANDIN_DIR}/libnvtx_listener.so;HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;HONE_FLAGS=-rest=baseline -block=auto"
  PASS_REGULAR_EXPRESSION
    "hone<choose increment<compile the baseline of increment><tune increment<snapshot><search>>>")
