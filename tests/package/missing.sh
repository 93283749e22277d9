#!/usr/bin/env bash
# Without a dependency, configure stops and says how to get it.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

configure() { "$cmake" -S "$source_dir" -B build "${toolchain[@]}" -DHONE_BUILD_TESTS=OFF "$@"; }
mkdir empty

output=$(output_of_failure configure "-DCMAKE_FIND_ROOT_PATH=$scratch/empty" \
  -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY)
expect_text "$output" 'apt-get install libspdlog-dev nlohmann-json3-dev libxxhash-dev libcli11-dev$'

output=$(output_of_failure configure "${dependencies[@]}" -DHONE_BUILD_CLI=OFF \
  "-DHONE_CUDA_ROOT=$scratch/empty")
expect_text "$output" 'pip install .* nvidia-cuda-nvrtc nvidia-cuda-runtime$'
