#!/usr/bin/env bash
# Usage: scripts/test-nvrtc12.sh [DIR] [-- CTEST_ARGUMENT...]
#
# Runs the compiler's tests against NVRTC 12, from NVIDIA's wheels. It takes the tests that
# scripts/test.sh has built in DIR; default $BUILD_DIR, else build/.
set -euo pipefail
# shellcheck source=scripts/lib/test.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/test.sh"

read_test_arguments "$@"
((${#cmake_options[@]} == 0)) || wrong_usage "unknown option ${cmake_options[0]}"
[[ -d $deps_dir/cuda-12 ]] || fetch_cuda 12
export HONE_NVRTC=$deps_dir/cuda-12
found=$("$build_dir/bin/hone" doctor 2>&1 || true)
[[ $found == *"NVRTC 12."* ]] || die "hone did not load NVRTC 12: $found"

run_tests --label-regex compiler
