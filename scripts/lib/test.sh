# shellcheck shell=bash
# Builds and runs the tests.

# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

ctest_options=()
# The command that ctest is run through, if any.
ctest_wrapper=()
# Where tests/common/caching_nvrtc.cpp keeps its results, for all build trees.
export CACHING_NVRTC_DIR=$root/.cache/nvrtc

# Takes [-DNAME=VALUE]... [DIR] [-- CTEST_ARGUMENT...].
read_test_arguments() {
  local argument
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
  ctest_options=("$@")
}

# build_tests PRESET TARGET...
build_tests() {
  install_packages with-tests
  configure --preset "$1"
  build "${@:2}"
}

# run_tests [CTEST_ARGUMENT...]
run_tests() {
  say "Testing"
  mkdir -p "$CACHING_NVRTC_DIR"
  "${ctest_wrapper[@]}" ctest --test-dir "$build_dir" --output-on-failure --no-tests=error \
    --parallel "${CTEST_PARALLEL_LEVEL:-$(job_count)}" "$@" "${ctest_options[@]}"
}
