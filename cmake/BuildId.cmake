# Writes OUTPUT, a source file with a hash of the files under ROOT that make up libhone and its
# worker. Two that differ in it refuse each other.
file(GLOB_RECURSE files ${ROOT}/runtime/*.?pp ${ROOT}/runtime/*.cuh ${ROOT}/runtime/*.h
  ${ROOT}/include/*.hpp)
list(FILTER files EXCLUDE REGEX "/runtime/tools/cli/")
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 12 id)
file(WRITE ${OUTPUT}
  "#include \"support/build_info.hpp\"\nconst char* const hone::build_info::id = \"${id}\";\n")
