cmake_minimum_required(VERSION 3.22)
project(hone VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Makes existing CUDA kernels faster at run time")

option(HONE_BUILD_CLI "Build the hone command" ${PROJECT_IS_TOP_LEVEL})
option(HONE_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HONE_INSTALL "Install hone's files and CMake package" ${PROJECT_IS_TOP_LEVEL})
option(HONE_MPI "Make the target hone::mpi, where there is an MPI" ${HONE_BUILD_TESTS})
option(HONE_UNITY "Compile the sources in a few large groups, which is far quicker from nothing" ON)
option(HONE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(runtime)
include(cmake/Embed.cmake)
if(HONE_MPI)
  if(PROJECT_IS_TOP_LEVEL)
    set(MPI_CXX_SKIP_MPICXX ON)  # hone uses only MPI's C functions
  endif()
  include(cmake/Mpi.cmake)
endif()

if(HONE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(HONE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
