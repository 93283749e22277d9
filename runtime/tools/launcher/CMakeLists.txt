add_subdirectory(stub)

# Apart from main.cpp so that the unit tests can link them. entry.cpp belongs to the hone command.
file(GLOB launcher_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER launcher_sources EXCLUDE REGEX "/(main|entry)\\.cpp$")
add_library(hone_launcher_parts STATIC ${launcher_sources})
hone_configure_target(hone_launcher_parts)
hone_unite(hone_launcher_parts)
target_include_directories(hone_launcher_parts PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(hone_launcher_parts PRIVATE hone_dependencies)

# A program of its own, since it needs parts of hone that libhone does not export.
add_executable(hone_nvcc main.cpp)
hone_configure_target(hone_nvcc)
target_link_libraries(hone_nvcc PRIVATE hone_launcher_parts hone_core)
add_dependencies(hone_nvcc hone_stub)
set_target_properties(hone_nvcc PROPERTIES OUTPUT_NAME hone-nvcc)
hone_place_target(hone_nvcc ${HONE_LIB_DIR}/hone)

target_sources(hone_cli PRIVATE entry.cpp)
add_dependencies(hone_cli hone_nvcc)
