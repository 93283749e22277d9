add_executable(reliability_host host.cpp)
hone_configure_test_target(reliability_host)
target_link_libraries(reliability_host PRIVATE hone::hone ${CMAKE_DL_LIBS})
hone_place_target(reliability_host ${HONE_BIN_DIR})
add_library(reliability_plugin MODULE plugin.cpp)
hone_configure_test_target(reliability_plugin)
target_link_libraries(reliability_plugin PRIVATE hone::hone)
hone_place_target(reliability_plugin ${HONE_LIB_DIR})
add_dependencies(api_tests reliability_host reliability_plugin)

hone_add_nvrtc(faulty_nvrtc libfaulty_nvrtc.so faulty_nvrtc.cpp)

find_file(HONE_CUDART NAMES libcudart.so.13 libcudart.so.12
  HINTS ${HONE_CUDA_INCLUDE_DIR}/../lib64 ${HONE_CUDA_INCLUDE_DIR}/../lib)
mark_as_advanced(HONE_CUDART)
target_compile_definitions(api_tests PRIVATE HONE_CUDART="${HONE_CUDART}")

hone_add_tests(api_tests DRIVER both
  ALONE Host.ThirtyTwo*:CompilerFault.CompileThatNeverEnds*:CompilerFault.KernelThatCompilesSlowly*
  SOURCES busy_stream_test.cpp fault_test.cpp host_test.cpp injection_test.cpp isolation_test.cpp
          limit_test.cpp mapping_test.cpp texture_test.cpp verification_test.cpp)
hone_add_tests(api_tests DRIVER both LABEL threads SOURCES background_test.cpp thread_test.cpp)
hone_add_tests(api_tests DRIVER standin SOURCES devices_test.cpp stored_cache_test.cpp)
hone_add_tests(api_tests DRIVER standin ALONE BusyCpu.* SOURCES busy_cpu_test.cpp)
hone_add_tests(api_tests DRIVER gpu SOURCES gpu_host_test.cpp gpu_memory_test.cpp
  gpu_texture_test.cpp)
hone_add_tests(allocation_tests DRIVER gpu SOURCES allocation_test.cpp)
