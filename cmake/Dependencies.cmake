# Every dependency is used as headers only, so that libhone carries its own hidden copy. The
# libraries' own CMake packages are left alone: they link to shared libraries, and their targets
# would clash with those of a parent project.
include(${CMAKE_CURRENT_LIST_DIR}/CudaSearch.cmake)

set(HONE_CUDA_ROOT "" CACHE PATH
  "A CUDA toolkit, conda prefix or pip directory with the CUDA headers; searched for if empty")

# Sets `variable` to the directory of `header`, or notes the Debian package that is missing.
function(hone_find_header variable header package)
  find_path(${variable} ${header} HINTS ${ARGN} PATHS ENV CPATH ENV CPLUS_INCLUDE_PATH)
  mark_as_advanced(${variable})
  if(NOT ${variable})
    set(missing_headers ${missing_headers} ${header} PARENT_SCOPE)
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

function(hone_use_libraries target)
  set(missing_headers "")
  set(missing_packages "")
  hone_find_header(HONE_SPDLOG_INCLUDE_DIR spdlog/spdlog.h libspdlog-dev)
  hone_find_header(HONE_JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann-json3-dev)
  hone_find_header(HONE_XXHASH_INCLUDE_DIR xxhash.h libxxhash-dev)
  set(directories ${HONE_SPDLOG_INCLUDE_DIR} ${HONE_JSON_INCLUDE_DIR} ${HONE_XXHASH_INCLUDE_DIR})

  # Distributions take the bundled fmt out of spdlog.
  if(HONE_SPDLOG_INCLUDE_DIR AND NOT EXISTS ${HONE_SPDLOG_INCLUDE_DIR}/spdlog/fmt/bundled/format.h)
    hone_find_header(HONE_FMT_INCLUDE_DIR fmt/format.h libfmt-dev ${HONE_SPDLOG_INCLUDE_DIR})
    list(APPEND directories ${HONE_FMT_INCLUDE_DIR})
    target_compile_definitions(${target} INTERFACE SPDLOG_FMT_EXTERNAL)
  endif()
  if(HONE_BUILD_CLI)
    hone_find_header(HONE_CLI11_INCLUDE_DIR CLI/CLI.hpp libcli11-dev)
    list(APPEND directories ${HONE_CLI11_INCLUDE_DIR})
  endif()
  set(hint "")
  if(HONE_BUILD_TESTS)
    hone_find_header(HONE_GMOCK_INCLUDE_DIR gmock/gmock.h libgmock-dev)
    if(NOT HONE_GMOCK_INCLUDE_DIR)
      set(hint " With -DHONE_BUILD_TESTS=OFF, hone needs no GoogleTest.")
    endif()
  endif()

  if(missing_headers)
    list(JOIN missing_headers ", " missing_headers)
    list(JOIN missing_packages " " missing_packages)
    message(FATAL_ERROR "hone cannot find ${missing_headers}. On Debian or Ubuntu:\n"
      "  sudo apt-get install ${missing_packages}\n"
      "Or add the prefix that has them to CMAKE_PREFIX_PATH.${hint}")
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${directories})
  target_compile_definitions(${target} INTERFACE FMT_HEADER_ONLY XXH_INLINE_ALL)
endfunction()

# Sets HONE_CUDA_INCLUDE_DIR, and HONE_NVRTC_LIBRARY unless the user has. Nothing links to that
# library: its path is only a hint for the search at run time, and may be empty.
function(hone_use_cuda target)
  if(HONE_CUDA_ROOT)
    set(roots ${HONE_CUDA_ROOT})
    set(place " in HONE_CUDA_ROOT (${HONE_CUDA_ROOT})")
  else()
    hone_cuda_roots(roots)
    set(place "")
  endif()
  hone_search_cuda(13 ${roots})
  if(NOT cuda_root)
    list(TRANSFORM cuda_rejected REPLACE "^(.+)$" "  \\1\n")
    message(FATAL_ERROR "hone cannot find cuda.h, cudaTypedefs.h, cuda_occupancy.h and nvrtc.h of "
      "CUDA 12.1 to 13.x${place}.\n" ${cuda_rejected}
      "Name a CUDA toolkit with -DHONE_CUDA_ROOT=DIR, or install NVIDIA's wheels:\n"
      "  python3 -m pip install --target DIR nvidia-cuda-nvrtc nvidia-cuda-runtime\n"
      "and name that DIR. With a driver older than 580, add -cu12 to both names.")
  endif()

  # Remembered, so that a later configure in another environment builds against the same CUDA.
  set_property(CACHE HONE_CUDA_ROOT PROPERTY VALUE ${cuda_root})
  set(HONE_CUDA_INCLUDE_DIR ${cuda_include_dir} PARENT_SCOPE)
  if(DEFINED HONE_NVRTC_LIBRARY)
    set(nvrtc_library "${HONE_NVRTC_LIBRARY}")
  endif()
  set(HONE_NVRTC_LIBRARY "${nvrtc_library}" PARENT_SCOPE)
  if(NOT nvrtc_library)
    set(nvrtc_library "to be found at run time")
  endif()
  message(STATUS "hone: CUDA ${cuda_version} in ${cuda_include_dir}, NVRTC ${nvrtc_library}")
  target_include_directories(${target} SYSTEM INTERFACE ${cuda_include_dir} ${nvrtc_include_dir})
endfunction()

find_package(Threads REQUIRED)

add_library(hone_dependencies INTERFACE)
hone_use_libraries(hone_dependencies)
hone_use_cuda(hone_dependencies)
target_link_libraries(hone_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
