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
  # The lines are in the order of a compile command, and runtime/tools/embed/target_options.hpp says
  # what they mean. No text of the user's stands within a generator expression, which a comma or a >
  # would cut short.
  set(lines "")
  foreach(directory IN LISTS arg_INCLUDE_DIRS)
    if(directory MATCHES "^\\$<")
      string(APPEND lines "I $<JOIN:${directory},\nI >\n")
    else()
      cmake_path(ABSOLUTE_PATH directory)
      string(APPEND lines "I ${directory}\n")
    endif()
  endforeach()
  foreach(directory /usr/include ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    string(APPEND lines "X ${directory}\n")
  endforeach()
  string(APPEND lines "I $<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,\nI >\n"
    "D $<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,\nD >\n" "F ${CMAKE_CUDA_FLAGS}\n")
  foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${configuration} upper)
    string(APPEND lines "$<IF:$<CONFIG:${configuration}>,F,-> ${CMAKE_CUDA_FLAGS_${upper}}\n")
  endforeach()
  string(APPEND lines "W $<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,\nW >\n")
  foreach(define IN LISTS arg_DEFINES)
    string(APPEND lines "D ${define}\n")
  endforeach()

  # These may differ by language. CUDA's hold where it is enabled.
  set(root "${CMAKE_CURRENT_BINARY_DIR}/hone_embed/${target}")
  set(language CXX)
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(language CUDA)
  endif()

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
