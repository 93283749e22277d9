#!/usr/bin/env bash
# Usage: scripts/test-gpu.sh [-DNAME=VALUE]... [DIR] [-- CTEST_ARGUMENT...]
#
# Installs what is missing, builds everything in DIR, and runs the tests that need a GPU. It fails if
# there is no GPU to use, since the tests would all be skipped.
#
#   DIR            the build tree; default $BUILD_DIR, else build/
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/test.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/test.sh"

read_test_arguments "$@"
build_tests test all
diagnosis=$("$build_dir/bin/hone" doctor 2>&1) || true
grep -qE '^ *gpu +ok ' <<<"$diagnosis" || die "there is no GPU to test on:"$'\n'"$diagnosis"
run_tests --label-regex gpu
