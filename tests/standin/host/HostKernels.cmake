# Compiles a .cu file into `target` as host code, and registers the kernel that is named as the file,
# with the file's __device__ and __constant__ variables.
function(standin_add_kernel target file)
  cmake_path(GET file STEM name)
  cmake_path(GET file PARENT_PATH directory)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})

  string(REGEX REPLACE
    "extern +__shared__ +(__align__\\([0-9]+\\) +)?([^;]*[ *])([A-Za-z_0-9]+) *\\[ *\\]"
    "\\2* const \\3 = static_cast<\\2*>(standin::dynamic_shared_memory())" text "${text}")

  # A variable's name ends at one of ; = [ with no parenthesis before it.
  string(REGEX REPLACE "//[^\n]*" "" code "${text}")
  string(REGEX REPLACE " *[][;=]" "@" code "${code}")
  string(REGEX MATCHALL "__(device|constant)__[^@(){}]*[A-Za-z_0-9]@" globals "${code}")
  list(FILTER globals EXCLUDE REGEX "operator@$")
  list(TRANSFORM globals REPLACE "^.*[ *]([A-Za-z_0-9]+)@$" "standin::host_global(\"\\1\", \\1)")
  list(JOIN globals ", " globals)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/host_kernels/${name}.cpp)
  get_target_property(sources ${target} SOURCES)
  if(source IN_LIST sources)
    message(FATAL_ERROR "The stand-in already has a kernel named ${name}; rename ${file}.")
  endif()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
  # Its macros and headers must not reach the next kernel.
  if(text MATCHES "# *(define|include)")
    set_source_files_properties(${source} PROPERTIES
      SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES ${directory})
  endif()
endfunction()
