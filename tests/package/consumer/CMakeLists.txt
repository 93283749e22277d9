# An application's project. USE says how it gets hone: package, fetch or subdirectory.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

if(USE STREQUAL "package")
  find_package(hone ${WANTED} REQUIRED ${COMPONENTS})
else()
  # What real projects have, and hone must live with.
  enable_testing()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/out)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/out)
  foreach(name spdlog fmt nlohmann_json CLI11 xxhash gtest core worker cli)
    add_library(${name} INTERFACE)
    add_library(${name}::${name} ALIAS ${name})
  endforeach()
  set(before "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS}")

  if(USE STREQUAL "fetch")
    include(FetchContent)
    FetchContent_Declare(hone GIT_REPOSITORY ${URL} GIT_TAG main
      SOURCE_DIR ${DIRECTORY} BINARY_DIR ${DIRECTORY}/build
      PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
    FetchContent_MakeAvailable(hone)
  else()
    add_subdirectory(${DIRECTORY} ${DIRECTORY}/build EXCLUDE_FROM_ALL)
  endif()

  if(NOT "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS}" STREQUAL before OR TARGET hone_cli)
    message(FATAL_ERROR "hone changed the build type or the flags, or added its command")
  endif()
endif()

add_executable(app app.cpp)
target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(app PRIVATE hone::hone)
add_test(NAME app COMMAND app)
install(TARGETS app DESTINATION bin)

if(OWN_SPDLOG)
  find_package(spdlog REQUIRED)
  add_executable(own_spdlog own_spdlog.cpp)
  target_link_libraries(own_spdlog PRIVATE hone::hone spdlog::spdlog)
  # As in a host of plug-ins: any of its symbols that libhone left open would be bound to it.
  set_target_properties(own_spdlog PROPERTIES ENABLE_EXPORTS ON)
endif()

add_executable(embedded embedded.cpp)
target_compile_options(embedded PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(embedded PRIVATE hone::hone)
target_include_directories(embedded PRIVATE elsewhere headers)
target_compile_definitions(embedded PRIVATE UNUSED=1)
hone_embed(embedded "my kernels/increment.cu"
  INCLUDE_DIRS $<TARGET_PROPERTY:embedded,INCLUDE_DIRECTORIES>)

if(COMPONENTS STREQUAL "mpi")
  file(WRITE ${PROJECT_BINARY_DIR}/ranks.cpp "#include <hone/mpi.hpp>
    int main(int count, char**) { return count > 1 ? hone::mpi::Team(MPI_COMM_WORLD).rank() : 0; }")
  add_executable(ranks ${PROJECT_BINARY_DIR}/ranks.cpp)
  target_link_libraries(ranks PRIVATE hone::mpi)
endif()
