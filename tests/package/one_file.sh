#!/usr/bin/env bash
# A file that holds a kernel and its launch embeds itself, with the options of its target.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

skip_without_nvcc
install_and_move "$scratch/prefix"
cp -r "$source_dir/tests/package/one_file" .
"$cmake" -S one_file -B build "${toolchain[@]}" "-DCMAKE_PREFIX_PATH=$scratch/prefix" \
  "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_HOST_COMPILER=$cxx" -DCMAKE_BUILD_TYPE=Release \
  "-DCMAKE_CUDA_FLAGS=-gencode arch=compute_80,code=sm_80 --ftz true -prec-sqrt=false" \
  "-DCMAKE_CUDA_FLAGS_RELEASE=-DNDEBUG -UGAIN -fmad=false" -DCMAKE_CUDA_FLAGS_DEBUG=-DREAL=int
"$cmake" --build build
rm -r one_file

output=$(HONE_NVCC=none HONE_MODE=baseline LD_LIBRARY_PATH=$standin_dir build/app) || fail "$output"
expect_text "$output" '^quotient 3 with -ftz=true -prec-div=false -prec-sqrt=true '
expect_text "$output" '^-DCOUNT=min\(1,8>>1\)$'
expect_text "$output" 'fmad=false$'
[[ $output != *UNUSED* && $output != *NDEBUG* ]] || fail "it carries a macro that it never names: $output"
