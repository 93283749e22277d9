find_package(GTest REQUIRED)
include(GoogleTest)

set(HONE_TEST_LABEL "" CACHE STRING "Build only the tests with this label")
mark_as_advanced(HONE_TEST_LABEL)
option(HONE_TESTS_SHARE_GPU "Let GPU tests run side by side, which can fail a few of them" OFF)

# Putting this directory on LD_LIBRARY_PATH makes hone and its workers load the stand-in driver.
set(HONE_STANDIN_DIR ${PROJECT_BINARY_DIR}/standin)

# To optimise the tests' own code would take far longer than it saves.
function(hone_configure_test_target target)
  hone_configure_target(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

# hone_add_test_library(<target> <source>...)
function(hone_add_test_library target)
  add_library(${target} STATIC ${ARGN})
  hone_configure_test_target(${target})
  hone_unite(${target} AS ${target})
endfunction()

hone_add_test_library(hone_test_common common/environment.cpp common/new_process.cpp)
target_include_directories(hone_test_common PUBLIC .)
target_compile_definitions(hone_test_common PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(hone_test_common PUBLIC GTest::gmock GTest::gtest ${CMAKE_DL_LIBS})

add_library(hone_test_main OBJECT common/main.cpp)
hone_configure_test_target(hone_test_main)
target_link_libraries(hone_test_main PUBLIC hone_test_common)

hone_add_test_library(hone_api_fixtures
  reliability/fixture.cpp reliability/textures.cpp service/fixture.cpp service/raw_driver.cpp
  team/fixture.cpp)
target_link_libraries(hone_api_fixtures PUBLIC hone_test_common hone::hone PRIVATE hone_dependencies)

# core_tests can call hone's internals, and api_tests only what libhone exports. allocation_tests
# replaces operator new.
set(programs core_tests api_tests allocation_tests)
foreach(program IN LISTS programs)
  add_executable(${program})
  hone_configure_test_target(${program})
  hone_place_target(${program} ${HONE_BIN_DIR})
  target_link_libraries(${program} PRIVATE hone_test_common hone_dependencies)
  add_dependencies(${program} hone_standin)
endforeach()
target_link_libraries(core_tests PRIVATE hone_core)
target_link_libraries(api_tests PRIVATE hone_api_fixtures)
target_link_libraries(allocation_tests PRIVATE hone_api_fixtures)
add_dependencies(core_tests hone_worker)

# hone_add_nvrtc(<target> <path> <source>...)
# Adds a library that changes some functions of the real NVRTC, at `path` in HONE_STANDIN_DIR.
function(hone_add_nvrtc target path)
  cmake_path(GET path PARENT_PATH directory)
  cmake_path(GET path FILENAME name)
  if(HONE_NVRTC_LIBRARY)
    add_library(${target} MODULE ${ARGN})
    hone_configure_test_target(${target})
    target_include_directories(${target} PRIVATE
      ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime)
    target_link_libraries(${target} PRIVATE hone_dependencies -Wl,--no-as-needed ${HONE_NVRTC_LIBRARY})
    set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${name})
    hone_place_target(${target} ${HONE_STANDIN_DIR}/${directory})
    add_dependencies(core_tests ${target})
    add_dependencies(api_tests ${target})
  endif()
endfunction()

# It is found through CUDA_HOME, so that an NVRTC which a test or the user names comes first.
hone_add_nvrtc(caching_nvrtc caching/libnvrtc.so.00
  common/caching_nvrtc.cpp ../runtime/support/hash.cpp)

# What scripts/lint.sh builds for clang-tidy.
add_custom_target(hone_embedded_headers)

# hone_add_tests(<program> SOURCES ... [DRIVER standin|gpu|both] [LABEL label] [ALONE filter])
# With `both`, each test runs as standin.<name> and as gpu.<name>. Tests on the real driver have
# the label "gpu", and skip themselves where there is none. Of the others, those labelled "threads"
# also run under ThreadSanitizer, and those labelled "compiler" with NVRTC 12. On the stand-in,
# nothing runs beside the tests that ALONE matches, which would starve it.
function(hone_add_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ALONE;DRIVER;LABEL" SOURCES)
  if(HONE_TEST_LABEL AND NOT arg_LABEL STREQUAL HONE_TEST_LABEL)
    return()
  endif()
  target_sources(${program} PRIVATE ${arg_SOURCES})

  # common/main.cpp takes @DIRECTORY/FILE in a filter for the tests of that file.
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME directory)
  list(TRANSFORM arg_SOURCES PREPEND @${directory}/ OUTPUT_VARIABLE files)
  list(JOIN files : files)
  set(discovery ${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  set(properties TIMEOUT 300)
  if(arg_LABEL)
    list(APPEND properties LABELS ${arg_LABEL})
  endif()
  if(NOT arg_DRIVER)
    gtest_discover_tests(${discovery} TEST_FILTER ${files} PROPERTIES ${properties})
  endif()
  if(arg_DRIVER MATCHES "standin|both")
    list(APPEND properties
      ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${HONE_STANDIN_DIR})
    list(APPEND properties ENVIRONMENT CUDA_HOME=${HONE_STANDIN_DIR}/caching)
    gtest_discover_tests(${discovery} TEST_PREFIX standin. TEST_FILTER ${files}-${arg_ALONE}
      PROPERTIES ${properties})
    if(arg_ALONE)
      gtest_discover_tests(${discovery} TEST_PREFIX standin. TEST_FILTER ${arg_ALONE}
        PROPERTIES ${properties} RUN_SERIAL ON)
    endif()
  endif()
  if(arg_DRIVER MATCHES "gpu|both")
    set(properties TIMEOUT 300 LABELS gpu)
    if(NOT HONE_TESTS_SHARE_GPU)
      list(APPEND properties RESOURCE_LOCK gpu)
    endif()
    gtest_discover_tests(${discovery} TEST_PREFIX gpu. TEST_FILTER ${files}
      PROPERTIES ${properties})
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()

hone_unite(core_tests GROUPS
  compiler "^tests/(analysis|compile|host_code|ptx|sources)/"
  passes "^tests/(emulator|passes)/"
  system "^tests/(cuda|dispatch|ipc|standin|support|trial)/"
  tuner "^tests/(search|space|team)/"
  records "^tests/(cache|fuzz|model)/"
  programs "^tests/programs/"
  command "^tests/(cli|formats)/")
hone_unite(api_tests GROUPS
  launches "^tests/(analysis|dispatch|sources)/"
  service "^tests/(service|shipping|team)/"
  command "^tests/(cli|kernels|report)/")
foreach(program IN LISTS programs)
  target_sources(${program} PRIVATE $<TARGET_OBJECTS:hone_test_main>)
endforeach()
