#!/usr/bin/env bash
# The tutorial's two programs build against an installed hone, and on a GPU give the same bits.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

skip_without_nvcc
install_and_move "$scratch/prefix"
"$cmake" -S "$source_dir/examples/tutorial" -B build "${toolchain[@]}" \
  "-DCMAKE_PREFIX_PATH=$scratch/prefix" "-DCMAKE_CUDA_COMPILER=$nvcc" \
  "-DCMAKE_CUDA_HOST_COMPILER=$cxx" -DCMAKE_BUILD_TYPE=Release
"$cmake" --build build

if ! plain=$(build/before 2>&1); then
  expect_text "$plain" '^no GPU'
  skip "$plain"
fi
checksum=$(grep '^checksum' <<<"$plain")
for outcome in tuned cached; do
  output=$(build/after 2>&1) || fail "$output"
  expect_text "$output" "^hone: $outcome on "
  expect_text "$output" "^$checksum$"
done
