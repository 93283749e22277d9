#!/usr/bin/env bash
# Usage: scripts/test.sh [-DNAME=VALUE]... [DIR] [-- CTEST_ARGUMENT...]
#
# Installs what is missing, builds everything in DIR with warnings as errors, and runs the tests.
# Those that need a GPU are reported as skipped where there is none.
#
#   DIR            the build tree; default $BUILD_DIR, else build/
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

while (($# > 0)); do
  argument=$1
  shift
  case $argument in
    --) break ;;
    -h | --help) usage && exit ;;
    -D?*) cmake_options+=("$argument") ;;
    -*) wrong_usage "unknown option $argument" ;;
    *) build_dir=$(realpath -m "$argument") ;;
  esac
done

install_packages with-tests
configure -DHONE_BUILD_CLI=ON -DHONE_BUILD_TESTS=ON -DHONE_INSTALL=ON -DHONE_MPI=ON -DHONE_WERROR=ON
build all

say "Testing"
ctest --test-dir "$build_dir" --output-on-failure --no-tests=error \
  --parallel "${CTEST_PARALLEL_LEVEL:-$(job_count)}" "$@"
