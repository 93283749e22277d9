# hone_embed(<target> <file.cu>... [INCLUDE_DIRS <dir>...] [DEFINES <NAME=value>...])
#
# Puts each file into the target with the headers that it includes. For wave.cu, the target can then
# include <hone/embedded/wave.cu.hpp>, which has hone::embedded::wave_cu for Program::from_embedded.
# It takes the target's include directories, definitions and maths flags, and INCLUDE_DIRS and
# DEFINES besides.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(hone_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE_DIRS;DEFINES")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hone_embed takes a target, and then at least one file")
  endif()
  if(NOT TARGET hone::embed)
    message(FATAL_ERROR "hone_embed needs find_package(hone) in this directory, or in one above it")
  endif()
  set(directories "")
  foreach(directory IN LISTS arg_INCLUDE_DIRS)
    if(NOT directory MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH directory)
    endif()
    list(APPEND directories "${directory}")
  endforeach()
  # CMake gives the compiler none of its own directories, whose headers are not the user's.
  list(JOIN CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES "|" implicit)
  string(REGEX REPLACE "[+.]" "[\\0]" implicit "${implicit}")
  list(APPEND directories
    "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^(/usr/include|${implicit})$>")
  set(defines "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>" ${arg_DEFINES})
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
  list(APPEND flags "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")

  # These may differ by language. CUDA's hold where it is enabled.
  set(root "${CMAKE_CURRENT_BINARY_DIR}/hone_embed/${target}")
  set(language CXX)
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(language CUDA)
  endif()
  string(CONCAT lines "$<$<BOOL:$<JOIN:${directories},>>:-I$<JOIN:${directories},\n-I>>\n"
    "$<JOIN:${flags},\n>\n" "$<$<BOOL:$<JOIN:${defines},>>:-D$<JOIN:${defines},\n-D>>\n")

  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME leaf)
    string(MAKE_C_IDENTIFIER "${leaf}" name)
    # A target of its own, so that this works from any directory.
    set(step hone_embed.${target}.${name})
    if(TARGET ${step})
      message(FATAL_ERROR "hone_embed: ${target} already has a file that is named ${name}")
    endif()
    set(options "${root}/${name}-$<CONFIG>.options")
    file(GENERATE OUTPUT "${options}" CONTENT "${lines}" CONDITION $<COMPILE_LANGUAGE:${language}>
      TARGET ${target})
    set(header "${root}/hone/embedded/${leaf}.hpp")
    add_custom_command(OUTPUT "${header}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${root}/hone/embedded"
      COMMAND hone::embed "${file}" ${name} "${header}" "${root}/${name}.d" "${options}"
      DEPENDS "${file}" "${options}" hone::embed DEPFILE "${root}/${name}.d"
      COMMENT "Embedding ${leaf}" VERBATIM)
    add_custom_target(${step} DEPENDS "${header}")
    add_dependencies(${target} ${step})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${root}")
endfunction()

cmake_policy(POP)
