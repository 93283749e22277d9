#!/usr/bin/env bash
# The search for CUDA, on empty files laid out as each kind of installation is.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cat >search.cmake <<END
cmake_minimum_required(VERSION 3.22)
include("$source_dir/cmake/CudaSearch.cmake")
if(NOT ROOTS)
  hone_cuda_roots(ROOTS)
endif()
hone_search_cuda(13 \${ROOTS})
message("\${cuda_include_dir}|\${nvrtc_library}|\${cuda_rejected}")
END

# lay_out CUDA_VERSION CUDA_INCLUDE_DIR NVRTC_INCLUDE_DIR [LIBRARY]
lay_out() {
  mkdir -p "$2" "$3"
  echo "#define CUDA_VERSION $1" >"$2/cuda.h"
  touch "$2/cudaTypedefs.h" "$2/cuda_occupancy.h" "$3/nvrtc.h"
  [[ -z ${4-} ]] || install -D /dev/null "$4"
}

# expect_search ROOTS RESULT
expect_search() {
  local result
  result=$("$cmake" "-DROOTS=$1" -P search.cmake 2>&1)
  [[ ${result//"$scratch/"/} == "$2" ]] || fail "in '$1', expected '$2' and got '$result'"
}

# expect_layout ROOT CUDA_VERSION CUDA_INCLUDE_DIR NVRTC_INCLUDE_DIR LIBRARY
expect_layout() {
  lay_out "${@:2}"
  expect_search "$1" "$3|$5|"
}

expect_layout toolkit 13000 toolkit/include toolkit/include toolkit/lib64/libnvrtc.so.13
expect_layout usr 12040 usr/include usr/include "usr/lib/$(uname -m)-linux-gnu/libnvrtc.so.12"
at=conda/targets/x86_64-linux
expect_layout conda 12010 $at/include $at/include $at/lib/libnvrtc.so.12
at=pip/nvidia/cu13
expect_layout pip 13010 $at/include $at/include $at/lib/libnvrtc.so.13
at=venv/lib/python3.12/site-packages/nvidia
expect_layout venv 12090 $at/cuda_runtime/include $at/cuda_nvrtc/include \
  $at/cuda_nvrtc/lib/libnvrtc.so.12
expect_layout "no library" 13000 "no library/include" "no library/include" ""

lay_out 12000 old/include old/include
lay_out 13000 partial/include elsewhere
expect_search "old;partial" "||old/include is CUDA 12.0;partial/include has no nvrtc.h"
expect_search "old;toolkit" "toolkit/include|toolkit/lib64/libnvrtc.so.13|"

unset CUDAToolkit_ROOT CUDA_HOME CUDA_PATH CMAKE_PREFIX_PATH CONDA_PREFIX
for variable in CUDA_HOME CUDA_PATH CMAKE_PREFIX_PATH CONDA_PREFIX; do
  (
    export "$variable=$scratch/toolkit"
    expect_search "" "toolkit/include|toolkit/lib64/libnvrtc.so.13|"
  )
done
