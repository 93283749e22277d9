# shellcheck shell=bash
# Each test sources this, and is given the path of settings.sh as its argument. It then runs in a
# scratch directory outside the checkout, with none of the user's settings or cache.
set -euo pipefail
# shellcheck source=/dev/null
source "$1"

scratch=$(realpath "$(mktemp -d -t hone-package-XXXXXX)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for name in "${!HONE_@}"; do
  [[ $name == HONE_NVRTC ]] || unset "$name"
done
unset CMAKE_BUILD_TYPE DESTDIR
export HONE_CACHE_DIR=$scratch/cache
# Lets ccache, if it is in use, match an earlier run in another scratch directory.
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*"
  exit 77
}

skip_without_nvcc() {
  [[ -x $nvcc ]] || skip "no nvcc"
  echo 'int main() {}' >empty.cu
  "$nvcc" -ccbin "$cxx" -c empty.cu || skip "$nvcc does not work with $cxx"
}

# expect_text TEXT PATTERN
expect_text() {
  grep -qE -- "$2" <<<"$1" || fail "expected /$2/ in:"$'\n'"$1"
}

# Prints the output of a command that must fail.
output_of_failure() {
  if "$@" 2>&1; then
    fail "succeeded: $*"
  fi
}

install_and_move() {
  "$cmake" --install "$build_dir" --prefix "$scratch/first" >/dev/null
  mv "$scratch/first" "$1"
}

configure_consumer() {
  [[ -d consumer ]] || cp -r "$source_dir/tests/package/consumer" .
  "$cmake" -S consumer -B build "${toolchain[@]}" "-DCMAKE_CXX_FLAGS=$cxx_flags -O0" "$@"
}

# run_app PROGRAM LIBRARY_DIRECTORY: it must work, with the library and the worker from there.
run_app() {
  local output
  rm -rf "$HONE_CACHE_DIR"
  output=$(LD_LIBRARY_PATH=$standin_dir "$1") || fail "$1 failed:"$'\n'"$output"
  echo "$output"
  expect_text "$output" "^hone $version$"
  [[ $(realpath "$(sed -n 's/^worker //p' <<<"$output")") == "$2/hone/hone-worker" ]] ||
    fail "the worker is not the one in $2"
}

# run_command PREFIX: its bin/hone must work, with the library from the same prefix.
run_command() {
  [[ $with_cli == ON ]] || return 0
  local library
  library=$(ldd "$1/bin/hone" | sed -n 's/.*libhone[^ ]* => \(.*\) (0x.*/\1/p')
  [[ $(realpath "$library") == "$1"/* ]] || fail "$1/bin/hone loads '$library'"
  echo '__global__ void half(float* x) { x[threadIdx.x] /= 2; }' >half.cu
  expect_text "$("$1/bin/hone" inspect half.cu half --arch sm_80 --json)" '"registers": ?[1-9]'
}
