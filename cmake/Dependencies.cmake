# Each dependency is used as headers only, so that libhone carries its own hidden copy.
find_package(Threads REQUIRED)
find_path(HONE_CUDA_INCLUDE_DIR cudaTypedefs.h HINTS ENV CUDA_HOME /usr/local/cuda
  PATH_SUFFIXES include REQUIRED)
find_library(HONE_NVRTC_LIBRARY NAMES nvrtc HINTS ${HONE_CUDA_INCLUDE_DIR}/../lib64)

add_library(hone_dependencies INTERFACE)
target_include_directories(hone_dependencies SYSTEM INTERFACE ${HONE_CUDA_INCLUDE_DIR})
target_compile_definitions(hone_dependencies INTERFACE
  FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL XXH_INLINE_ALL)
target_link_libraries(hone_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
