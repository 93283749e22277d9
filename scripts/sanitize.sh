#!/usr/bin/env bash
# Usage: scripts/sanitize.sh address|thread [-DNAME=VALUE]... [-- CTEST_ARGUMENT...]
#
# Builds hone with sanitizers in $BUILD_DIR, else build-address/ or build-thread/, and runs tests on
# the stand-in driver. A report from any process fails it, a worker's too.
#
#   address        AddressSanitizer and UBSan, on all tests but the package's, Python's and MPI's.
#                  The compiler's tests use NVRTC 12 here, since scripts/test.sh has run them with 13
#   thread         ThreadSanitizer, on the tests with threads
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/test.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/test.sh"

kind=${1-}
build_dir=$(realpath -m "${BUILD_DIR:-$root/build-$kind}")
read_test_arguments "${@:2}"
case $kind in
  address)
    build_tests address all
    selection=(--label-exclude 'gpu|package|compiler')
    ;;
  thread)
    build_tests thread core_tests api_tests
    selection=(--label-regex threads)
    # GCC's ThreadSanitizer does not start where addresses have 32 random bits.
    ! setarch -R true 2>/dev/null || ctest_wrapper=(setarch -R)
    ;;
  -h | --help) usage && exit ;;
  *) wrong_usage "say first which sanitizer" ;;
esac

# A worker has no stderr, and its crash would pass for a variant's.
reports=$build_dir/reports
rm -rf "$reports"
mkdir "$reports"
own_options=${ASAN_OPTIONS:+:$ASAN_OPTIONS}
# Now and then GCC's leak check misreads the thread-local storage of a loaded library, and crashes.
export ASAN_OPTIONS="log_path=$reports/address:intercept_tls_get_addr=0"
# Most allocations are NVRTC's, and to record deep stacks for them takes a fifth of the time.
ASAN_OPTIONS+=":malloc_context_size=2$own_options"
export TSAN_OPTIONS="log_path=$reports/thread:suppressions=$root/tests/thread-sanitizer.supp"
export LSAN_OPTIONS="suppressions=$root/tests/leak-sanitizer.supp:print_suppressions=0"
export UBSAN_OPTIONS="log_path=$reports/undefined:print_stacktrace=1"

# The user's filter must match a test, but need not do so in both of the runs.
if [[ $kind == address ]] && ((${#ctest_options[@]} > 0)); then
  listed=$(ctest --test-dir "$build_dir" --show-only --label-exclude 'gpu|package' \
    "${ctest_options[@]}")
  [[ $listed != *'Total Tests: 0'* ]] || die "no test matches ${ctest_options[*]}"
  ctest_options+=(--no-tests=ignore)
fi

status=0
run_tests "${selection[@]}" || status=$?
if [[ $kind == address ]]; then
  "$root/scripts/test-nvrtc12.sh" "$build_dir" -- "${ctest_options[@]}" || status=$?
fi
if grep -rlE 'ERROR: |WARNING: ThreadSanitizer|runtime error' "$reports" | xargs -r cat | grep '' >&2; then
  die "the sanitizer has findings, in $reports"
fi
exit "$status"
