#!/usr/bin/env bash
# Usage: scripts/sanitize.sh address|thread [-DNAME=VALUE]... [-- CTEST_ARGUMENT...]
#
# Builds hone with sanitizers in $BUILD_DIR, else build-address/ or build-thread/, and runs tests on
# the stand-in driver. A report from any process fails it, a worker's too.
#
#   address        AddressSanitizer and UBSan, on all tests but those of the package and of MPI
#   thread         ThreadSanitizer, on the tests with threads
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

kind=
while (($# > 0)); do
  argument=$1
  shift
  case $argument in
    --) break ;;
    -h | --help) usage && exit ;;
    -D?*) cmake_options+=("$argument") ;;
    address | thread) kind=$argument ;;
    *) wrong_usage "unknown argument $argument" ;;
  esac
done
[[ -n $kind ]] || wrong_usage "say which sanitizer"

build_dir=$(realpath -m "${BUILD_DIR:-$root/build-$kind}")
run=()
if [[ $kind == address ]]; then
  sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  target=all
  selection=(--label-exclude 'gpu|package')
else
  sanitizers=-fsanitize=thread
  target=threaded_tests
  selection=(--label-regex threads)
  # GCC's ThreadSanitizer does not start where addresses have 32 random bits.
  ! setarch -R true 2>/dev/null || run=(setarch -R)
fi

install_packages with-tests
# With no optimisation it compiles in half the time, which is more than the tests lose.
configure -DHONE_BUILD_CLI=ON -DHONE_BUILD_TESTS=ON -DHONE_WERROR=ON -DCMAKE_BUILD_TYPE=Sanitize \
  -DHONE_MPI=OFF -DHONE_UNITY=ON \
  "-DCMAKE_CXX_FLAGS=-O0 -g1 $sanitizers" -DCMAKE_GTEST_DISCOVER_TESTS_DISCOVERY_MODE=PRE_TEST
build "$target"

# A worker has no stderr, and its crash would pass for a variant's.
reports=$build_dir/reports
rm -rf "$reports"
mkdir "$reports"
# Now and then GCC's leak check misreads the thread-local storage of a loaded library, and crashes.
export ASAN_OPTIONS="log_path=$reports/address:intercept_tls_get_addr=0"
export TSAN_OPTIONS="log_path=$reports/thread:suppressions=$root/tests/thread-sanitizer.supp"
export UBSAN_OPTIONS="log_path=$reports/undefined:print_stacktrace=1"

say "Testing"
status=0
"${run[@]}" ctest --test-dir "$build_dir" --output-on-failure --no-tests=error "${selection[@]}" \
  --parallel "${CTEST_PARALLEL_LEVEL:-$(job_count)}" "$@" || status=$?
if grep -rlE 'ERROR: |WARNING: ThreadSanitizer|runtime error' "$reports" | xargs -r cat | grep '' >&2; then
  die "the sanitizer has findings, in $reports"
fi
exit "$status"
