include(host/HostKernels.cmake)

add_library(hone_standin SHARED
  address_space.cpp context.cpp copies.cpp cubin.cpp device.cpp entry.cpp errors.cpp execution.cpp
  launch.cpp memory.cpp module.cpp pointers.cpp rules.cpp settings.cpp stream.cpp virtual_memory.cpp
  host/fiber.cpp host/grid.cpp host/registry.cpp host/verify_kernels.cpp)
hone_configure_target(hone_standin)
target_include_directories(hone_standin PRIVATE .. ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(hone_standin PRIVATE hone_dependencies)
# Kernels run here, so it is optimised in every build. Sanitizers and fortified longjmp take a switch
# of stacks for corruption.
target_compile_options(hone_standin PRIVATE
  -O2 -fno-strict-aliasing -fno-math-errno -fno-sanitize=all -U_FORTIFY_SOURCE)
# With -z defs, a function that is added to hone's list but not here fails the link, by name.
target_link_options(hone_standin PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,defs LINKER:-z,nodelete)
set_target_properties(hone_standin PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
hone_place_target(hone_standin ${HONE_STANDIN_DIR})

file(GLOB kernel_files CONFIGURE_DEPENDS
  kernels/*.cu ${PROJECT_SOURCE_DIR}/tests/cli/kernels/*.cu ${PROJECT_SOURCE_DIR}/kernels_src/*.cu
  ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
foreach(kernel_file IN LISTS kernel_files)
  standin_add_kernel(hone_standin ${kernel_file})
endforeach()

hone_add_tests(standin_tests SOURCES standin_test.cpp LIBRARIES hone_bare_driver DRIVER standin)
