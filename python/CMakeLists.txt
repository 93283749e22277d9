# Where scripts/test.sh puts nanobind, NumPy and pytest if Python lacks them.
set(fetched ${PROJECT_SOURCE_DIR}/.deps/python)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS ${fetched}/nanobind/cmake ${Python_SITELIB}/nanobind/cmake)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# The library does not export its table of the driver's functions.
nanobind_add_module(_hone NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${sources}
  ${PROJECT_SOURCE_DIR}/runtime/cuda/driver.cpp ${PROJECT_SOURCE_DIR}/runtime/support/text.cpp)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ${HONE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
hone_configure_target(_hone)
hone_unite(_hone AS python)
target_include_directories(_hone PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(_hone PRIVATE hone::hone hone_dependencies)

if(SKBUILD)
  set_target_properties(_hone PROPERTIES INSTALL_RPATH $ORIGIN/lib BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS _hone LIBRARY DESTINATION .)
  return()
endif()

# With python/ of the build tree on PYTHONPATH, an edit to a module takes effect at once.
set(package ${CMAKE_CURRENT_BINARY_DIR}/hone)
hone_place_target(_hone ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS hone/*.py hone/*.pyi hone/py.typed)
foreach(path IN LISTS modules HONE_BIN_DIR)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

if(HONE_BUILD_TESTS)
  get_directory_property(standin DIRECTORY ${PROJECT_SOURCE_DIR}/tests DEFINITION HONE_STANDIN_DIR)
  set(variables PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}:${fetched} PYTHONDONTWRITEBYTECODE=1)
  set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider)

  add_test(NAME standin.python COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(standin.python PROPERTIES LABELS python TIMEOUT 300
    ENVIRONMENT "${variables};CUDA_HOME=${standin}/caching"
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${standin})

  foreach(example pytorch_op cupy_raw_kernel)
    add_test(NAME gpu.python.${example}
      COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/examples/python/${example}.py)
    set_tests_properties(gpu.python.${example} PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 300
      ENVIRONMENT "${variables};HONE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;HONE_MODE=retune"
      SKIP_REGULAR_EXPRESSION "No module named '(torch|cupy)';no GPU")
  endforeach()
endif()
