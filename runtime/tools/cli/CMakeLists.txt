# Reading and wording, apart from the commands so that the unit tests can link them.
file(GLOB_RECURSE part_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp command_line.cpp main.cpp)
list(FILTER command_sources EXCLUDE REGEX "/cache_lookup\\.cpp$")
list(REMOVE_ITEM part_sources ${command_sources})
# The library exports none of these.
set(borrowed space/pins_words support/io/descriptor support/encoding support/io/files
  support/io/output_file support/lines support/text)
list(TRANSFORM borrowed REPLACE ".+" "${PROJECT_SOURCE_DIR}/runtime/\\0.cpp")

add_library(hone_cli_parts STATIC ${part_sources} ${borrowed})
hone_configure_target(hone_cli_parts)
# The borrowed files stay an archive member of their own, which core_tests then leaves out.
hone_unite(hone_cli_parts AS borrowed GROUPS writing "/cli/(output|report)/" reading "/cli/")
target_include_directories(hone_cli_parts PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(hone_cli_parts PUBLIC hone::hone PRIVATE hone_dependencies hone_strategy)

add_executable(hone_cli ${command_sources})
hone_configure_target(hone_cli)
hone_unite(hone_cli AS commands)
# These only read the command line and call the rest, and CLI11 is slow to optimise.
target_compile_options(hone_cli PRIVATE -O0)
target_link_libraries(hone_cli PRIVATE hone_cli_parts hone_dependencies)
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone)
hone_place_target(hone_cli ${HONE_BIN_DIR})
