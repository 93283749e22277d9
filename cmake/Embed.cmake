# hone_embed(<target> <file.cu>... [INCLUDE_DIRS <dir>...] [DEFINES <NAME=value>...])
#
# Puts each file into the target with the headers that it includes. For wave.cu, the target can then
# include <hone/embedded/wave.cu.hpp>, which has hone::embedded::wave_cu for Program::from_embedded.
# DEFINES is for macros that name a header; like any other, they must be given again at run time.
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
  list(TRANSFORM arg_DEFINES PREPEND -D OUTPUT_VARIABLE options)
  foreach(directory IN LISTS arg_INCLUDE_DIRS)
    if(directory MATCHES "^\\$<")
      list(APPEND options "$<$<BOOL:${directory}>:-I$<JOIN:${directory},$<SEMICOLON>-I>>")
    else()
      cmake_path(ABSOLUTE_PATH directory)
      list(APPEND options "-I${directory}")
    endif()
  endforeach()

  set(root "${CMAKE_CURRENT_BINARY_DIR}/hone_embed/${target}")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME leaf)
    string(MAKE_C_IDENTIFIER "${leaf}" name)
    # A target of its own, so that this works from any directory.
    set(step hone_embed.${target}.${name})
    if(TARGET ${step})
      message(FATAL_ERROR "hone_embed: ${target} already has a file that is named ${name}")
    endif()
    set(header "${root}/hone/embedded/${leaf}.hpp")
    add_custom_command(OUTPUT "${header}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${root}/hone/embedded"
      COMMAND hone::embed "${file}" ${name} "${header}" "${root}/${name}.d" ${options}
      DEPENDS "${file}" hone::embed DEPFILE "${root}/${name}.d"
      COMMENT "Embedding ${leaf}" COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${step} DEPENDS "${header}")
    add_dependencies(${target} ${step})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${root}")
endfunction()

cmake_policy(POP)
