find_package(GTest REQUIRED)
include(GoogleTest)

# Putting this directory on LD_LIBRARY_PATH makes hone and its workers load the stand-in driver.
set(HONE_STANDIN_DIR ${PROJECT_BINARY_DIR}/standin)

add_library(hone_test_common STATIC common/environment.cpp)
hone_configure_target(hone_test_common)
target_include_directories(hone_test_common PUBLIC .)
target_compile_definitions(hone_test_common PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(hone_test_common PUBLIC GTest::gmock GTest::gtest ${CMAKE_DL_LIBS})

# What scripts/sanitize.sh builds for ThreadSanitizer.
add_custom_target(threaded_tests)
# What scripts/lint.sh builds for clang-tidy.
add_custom_target(hone_embedded_headers)

# hone_add_tests(<target> SOURCES ... [LIBRARIES ...] [DRIVER standin|gpu|both] [LABEL label]
#                [ALONE filter])
# With `both`, each test runs as standin.<name> and as gpu.<name>. Tests on the real driver have
# the label "gpu", and skip themselves where there is none. Of the others, those labelled "threads"
# also run under ThreadSanitizer, and those labelled "compiler" with NVRTC 12. On the stand-in,
# nothing runs beside the tests that ALONE matches, which would starve it.
function(hone_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ALONE;DRIVER;LABEL" "SOURCES;LIBRARIES")
  set(properties TIMEOUT 300)
  if(arg_LABEL)
    list(APPEND properties LABELS ${arg_LABEL})
  endif()
  if(arg_LABEL STREQUAL threads)
    add_dependencies(threaded_tests ${target})
  endif()
  add_executable(${target} ${arg_SOURCES})
  hone_configure_target(${target})
  hone_unite(${target})
  # To optimise the tests' own code would take far longer than it saves.
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE hone_test_common ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HONE_BIN_DIR})
  if(NOT arg_DRIVER)
    gtest_discover_tests(${target} DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
  endif()
  if(arg_DRIVER MATCHES "standin|both")
    add_dependencies(${target} hone_standin)
    list(APPEND properties
      ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${HONE_STANDIN_DIR})
    gtest_discover_tests(${target} TEST_PREFIX standin. TEST_FILTER *-${arg_ALONE}
      DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
    if(arg_ALONE)
      gtest_discover_tests(${target} TEST_PREFIX standin. TEST_FILTER ${arg_ALONE}
        DISCOVERY_TIMEOUT 60 PROPERTIES ${properties} RUN_SERIAL ON)
    endif()
  endif()
  if(arg_DRIVER MATCHES "gpu|both")
    gtest_discover_tests(${target} TEST_PREFIX gpu. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300
      LABELS gpu RESOURCE_LOCK gpu)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
