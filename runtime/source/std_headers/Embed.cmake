# Writes OUTPUT, a source file that holds the headers under files/, hone's public headers, and the
# macros of COMPILER.
include(${CMAKE_CURRENT_LIST_DIR}/SystemMacros.cmake)
hone_system_macros(macros ${COMPILER} ${OUTPUT}.macros)
set(root ${CMAKE_CURRENT_LIST_DIR}/files)
file(GLOB_RECURSE paths RELATIVE ${root} ${root}/*.h ${root}/*.cuh)
set(entries "{\"system-macros\", R\"hone(${macros})hone\"},\n")
foreach(path IN LISTS paths)
  file(READ ${root}/${path} text)
  string(APPEND entries "{\"${path}\", R\"hone(${text})hone\"},\n")
endforeach()
cmake_path(SET public NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
file(GLOB paths RELATIVE ${public} ${public}/hone/*.hpp)
foreach(path IN LISTS paths)
  file(READ ${public}/${path} text)
  string(APPEND entries "{\"${path}\", R\"hone(${text})hone\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"source/std_headers/embedded.hpp\"
std::span<const hone::standard::EmbeddedFile> hone::standard::embedded_files() {
static constexpr EmbeddedFile files[] = {
${entries}};
return files;
}
")
