#!/usr/bin/env bash
# Usage: scripts/test.sh [-DNAME=VALUE]... [DIR] [-- CTEST_ARGUMENT...]
#
# Installs what is missing, builds everything in DIR with warnings as errors, and runs the tests.
# Those that need a GPU are reported as skipped where there is none.
#
#   DIR            the build tree; default $BUILD_DIR, else build/
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/test.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/test.sh"

read_test_arguments "$@"
build_tests test all
rm -rf "$CACHING_NVRTC_DIR"
# shellcheck disable=SC2119  # all of them
run_tests
