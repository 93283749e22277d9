include(host/HostKernels.cmake)

# Kernels run here, so it is optimised in every build. Sanitizers and fortified longjmp take a switch
# of stacks for corruption. With the same flags in every build tree, ccache compiles it once.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(REGEX REPLACE "(^| )-(O|g|f(no-)?sanitize|D_GLIBCXX_ASSERTIONS)[^ ]*" "" CMAKE_CXX_FLAGS
  "${CMAKE_CXX_FLAGS}")
set(CMAKE_CXX_FLAGS_${type} "")

add_library(hone_standin_kernels OBJECT)
file(GLOB kernel_files CONFIGURE_DEPENDS
  kernels/*.cu ${PROJECT_SOURCE_DIR}/tests/cli/kernels/*.cu ${PROJECT_SOURCE_DIR}/kernels_src/*.cu
  ${PROJECT_SOURCE_DIR}/examples/kernels/*.cu)
foreach(kernel_file IN LISTS kernel_files)
  standin_add_kernel(hone_standin_kernels ${kernel_file})
endforeach()

add_library(hone_standin SHARED
  context.cpp device.cpp entry.cpp errors.cpp settings.cpp stream.cpp
  launch/cubin.cpp launch/execution.cpp launch/launch.cpp launch/module.cpp launch/rules.cpp
  memory/address_space.cpp memory/copies.cpp memory/memory.cpp memory/pointers.cpp
  memory/textures.cpp memory/virtual_memory.cpp
  host/fiber.cpp host/grid.cpp host/registry.cpp host/verify_kernels.cpp)
foreach(target hone_standin hone_standin_kernels)
  hone_configure_target(${target})
  target_include_directories(${target} PRIVATE .. ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(${target} PRIVATE hone_dependencies)
  target_compile_options(${target} PRIVATE -O2 -fno-strict-aliasing -fno-math-errno -U_FORTIFY_SOURCE)
endforeach()
hone_unite(hone_standin AS driver GROUPS host "/host/")
# An optimiser that sees both a fiber and its user overlooks what other fibers write meanwhile.
set_source_files_properties(host/fiber.cpp host/verify_kernels.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(hone_standin_kernels PROPERTIES UNITY_BUILD ${HONE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
# The host compiler's warnings do not fit device code.
target_compile_options(hone_standin_kernels PRIVATE -w)
target_link_libraries(hone_standin PRIVATE hone_standin_kernels)
# With -z defs, a function that is added to hone's list but not here fails the link, by name.
target_link_options(hone_standin PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,defs LINKER:-z,nodelete)
set_target_properties(hone_standin PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
hone_place_target(hone_standin ${HONE_STANDIN_DIR})

hone_add_tests(core_tests DRIVER standin SOURCES standin_test.cpp)
