# The build tree is laid out as the install tree is, so that hone-worker is found the same way, and
# either tree can be moved.
set(HONE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(HONE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The language level and warnings of all of hone's own code.
function(hone_configure_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF UNITY_BUILD OFF
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${HONE_WERROR}>:-Werror>)
  # Release's -O3 takes longer to compile, and only the search strategy gains by it.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  # The tests' own code is left as in a plain build, so that ccache has it already.
  if(HONE_SANITIZE AND hone_in_runtime)
    # -Og takes a little longer to compile than -O0, and the tests less time.
    target_compile_options(${target} PRIVATE -Og -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS
      -fsanitize=${HONE_SANITIZE} -fno-sanitize-recover=all)
    # At -Og this warns of the standard library's own code. The plain build keeps the warning.
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized)
    # These checks of every pointer would double the time to compile, and to start a process.
    target_compile_options(${target} PRIVATE -fno-sanitize=null,alignment,vptr,pointer-overflow)
  endif()
  # A parent project with no build type would otherwise get an unoptimised launch path.
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  endif()
endfunction()

# hone_unite(<target> [AS <group>] [GROUPS <group> <regex>...])
# With HONE_UNITY, sources are compiled in groups, each as one. A source joins the first of GROUPS
# whose regex matches its path in the project. The rest join AS, or else their directory's group.
function(hone_unite target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" AS GROUPS)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    if(arg_AS)
      set(group ${arg_AS})
    endif()
    set(rest ${arg_GROUPS})
    while(rest)
      list(POP_FRONT rest name regex)
      if(path MATCHES "${regex}")
        set(group ${name})
        break()
      endif()
    endwhile()
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR ${source} is_generated)
    if(NOT is_generated)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HONE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Puts a target in `directory` whatever the generator and a parent project's output directories.
function(hone_place_target target directory)
  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  foreach(property ARCHIVE_OUTPUT_DIRECTORY LIBRARY_OUTPUT_DIRECTORY RUNTIME_OUTPUT_DIRECTORY)
    set_property(TARGET ${target} PROPERTY ${property} ${directory})
    foreach(configuration ${configurations})
      set_property(TARGET ${target} PROPERTY ${property}_${configuration} ${directory})
    endforeach()
  endforeach()
endfunction()
