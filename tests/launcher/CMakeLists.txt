if(NOT TARGET hone_nvcc)
  return()
endif()
find_program(HONE_NVCC nvcc HINTS ${HONE_CUDA_INCLUDE_DIR}/../bin)

add_library(standin_runtime SHARED standin_runtime/clock.cpp standin_runtime/device.cpp
  standin_runtime/launch.cpp standin_runtime/memory.cpp standin_runtime/registration.cpp)
add_library(logging_libhone MODULE logging_libhone.cpp)
foreach(target standin_runtime logging_libhone)
  hone_configure_test_target(${target})
  target_include_directories(${target} PRIVATE .. ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(${target} PRIVATE hone_dependencies)
  # nvcc links programs to these, and knows nothing of the tree's sanitizer.
  set_property(TARGET ${target} PROPERTY LINK_OPTIONS "")
endforeach()
hone_unite(standin_runtime)
hone_place_target(standin_runtime ${HONE_STANDIN_DIR})
set_target_properties(logging_libhone PROPERTIES OUTPUT_NAME hone SUFFIX .so.1)
hone_place_target(logging_libhone ${HONE_STANDIN_DIR}/logging)

# A copy of the launcher that has no libhone beside it. The programs that the last one built go.
set(lone ${HONE_STANDIN_DIR}/lone/hone)
add_custom_command(OUTPUT ${lone}/hone-nvcc
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${HONE_STANDIN_DIR}/built
  COMMAND ${CMAKE_COMMAND} -E make_directory ${lone}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:hone_stub> $<TARGET_FILE:hone_nvcc> ${lone}
  DEPENDS hone_nvcc hone_stub VERBATIM)
add_custom_target(lone_launcher DEPENDS ${lone}/hone-nvcc)

# AddressSanitizer must be the first library of a program that nvcc has linked without it.
set(preload "")
if(HONE_SANITIZE MATCHES "address")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(APPEND preload ":libstdc++.so.6")
endif()

hone_add_test_library(program_fixture fixture.cpp)
target_compile_definitions(program_fixture
  PRIVATE HONE_CMAKE="${CMAKE_COMMAND}" HONE_NVCC="${HONE_NVCC}" HONE_PRELOAD="${preload}")
target_link_libraries(program_fixture PUBLIC cli_fixture)
add_dependencies(program_fixture hone_cli standin_runtime logging_libhone lone_launcher)
target_link_libraries(core_tests PRIVATE program_fixture hone_launcher_parts)
target_link_libraries(api_tests PRIVATE program_fixture)

hone_add_tests(core_tests SOURCES plan_test.cpp LABEL launcher)
hone_add_tests(core_tests DRIVER standin SOURCES build_test.cpp stub_test.cpp LABEL launcher)
