set(hone_in_runtime ON)

# The search strategy, which `hone replay` runs too. It is optimised in every build type, since its
# time comes out of a tuning's budget. Fused multiply-adds would give a seed another search.
file(GLOB strategy_sources CONFIGURE_DEPENDS search/surrogate/*.cpp
  search/history.cpp search/lattice.cpp search/strategy.cpp search/sweep.cpp)
add_library(hone_strategy STATIC ${strategy_sources})
hone_configure_target(hone_strategy)
hone_unite(hone_strategy AS strategy)
target_include_directories(hone_strategy PUBLIC .)
target_compile_options(hone_strategy PRIVATE -O3 -fno-math-errno -ffp-contract=off)

# Everything but the public classes, for libhone, hone-worker and the unit tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER core_sources EXCLUDE REGEX "/runtime/(service/|tools/|worker/main\\.cpp$)")
list(REMOVE_ITEM core_sources ${strategy_sources})
file(GLOB service_sources CONFIGURE_DEPENDS service/*.cpp)

file(READ trial/verify_kernels.cuh HONE_VERIFY_SOURCE)
file(READ trial/perturbation.cuh HONE_PERTURBATION_SOURCE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  trial/verify_kernels.cuh trial/perturbation.cuh)
configure_file(support/build_info.cpp.in build_info.cpp @ONLY)

file(GLOB_RECURSE std_headers CONFIGURE_DEPENDS source/std_headers/files/*
  ${PROJECT_SOURCE_DIR}/include/hone/*.hpp)
add_custom_command(OUTPUT std_headers.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=std_headers.cpp -DCOMPILER=${CMAKE_CXX_COMPILER}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/source/std_headers/Embed.cmake
  DEPENDS ${std_headers} source/std_headers/Embed.cmake source/std_headers/SystemMacros.cmake
  VERBATIM)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.hpp *.cuh ${PROJECT_SOURCE_DIR}/include/hone/*.hpp)
add_custom_command(OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=build_id.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildId.cmake
  DEPENDS ${core_sources} ${service_sources} ${headers} ${std_headers} VERBATIM)
add_custom_target(hone_build_id DEPENDS build_id.cpp)

add_library(hone_core OBJECT ${core_sources} ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp ${CMAKE_CURRENT_BINARY_DIR}/std_headers.cpp)
hone_configure_target(hone_core)
# Whatever includes codec_fields.hpp belongs to `records`, where each type is instantiated once.
hone_unite(hone_core GROUPS
  records "^runtime/((model|cache)/|worker/protocol\\.|team/messages\\.)"
  system "^runtime/(support|ipc|cuda)/"
  compiler "^runtime/(source|ptx|compile)/"
  tuner "^runtime/(space|search|trial|worker|backend|inspect)/"
  programs "^runtime/(tuning/auto|interpose)/"
  launcher "^runtime/(dispatch|tuning|team)/")
target_include_directories(hone_core PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(hone_core PUBLIC hone_dependencies hone_strategy)
# The library and the worker each use only a part of it.
target_compile_options(hone_core PRIVATE -ffunction-sections -fdata-sections)
target_link_options(hone_core INTERFACE LINKER:--gc-sections)

add_executable(hone_worker worker/main.cpp)
add_executable(hone::worker ALIAS hone_worker)
hone_configure_target(hone_worker)
target_link_libraries(hone_worker PRIVATE hone_core)
set_target_properties(hone_worker PROPERTIES OUTPUT_NAME hone-worker EXPORT_NAME worker)
hone_place_target(hone_worker ${HONE_LIB_DIR}/hone)

add_executable(hone_embed tools/embed/main.cpp tools/embed/target_options.cpp)
add_executable(hone::embed ALIAS hone_embed)
hone_configure_target(hone_embed)
hone_unite(hone_embed)
target_link_libraries(hone_embed PRIVATE hone_core)
set_target_properties(hone_embed PROPERTIES OUTPUT_NAME hone-embed EXPORT_NAME embed)
hone_place_target(hone_embed ${HONE_LIB_DIR}/hone)

add_library(hone SHARED ${service_sources})
add_library(hone::hone ALIAS hone)
hone_configure_target(hone)
hone_unite(hone)
add_dependencies(hone hone_worker)
target_compile_features(hone INTERFACE cxx_std_17)
target_include_directories(hone PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(hone PRIVATE $<BUILD_INTERFACE:hone_core>)
# nodelete: threads that tend the workers may outlive a dlclose.
target_link_options(hone PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
# Raise SOVERSION when a program that was built before would no longer run.
set_target_properties(hone PROPERTIES
  SOVERSION 1
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
hone_place_target(hone ${HONE_LIB_DIR})

if(HONE_BUILD_CLI)
  add_subdirectory(tools/cli)
  add_subdirectory(tools/launcher)
endif()
