#!/usr/bin/env bash
# A .cu file can use the public headers with the CUDA runtime's types.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

skip_without_nvcc
"$nvcc" -ccbin "$cxx" -std=c++17 --Werror all-warnings -I "$source_dir/include" \
  -c "$source_dir/tests/package/consumer/with_runtime.cu"
