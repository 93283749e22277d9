#!/usr/bin/env bash
# Usage: scripts/demo.sh [--no-build] [--bodies N] [-DNAME=VALUE]... [DIR]
#
# Installs what is missing, builds hone in DIR, and tunes an n-body kernel, by default and with a
# tolerance. Where there is no GPU, it shows what the compiler makes of some of the kernel's
# variants and times nothing.
#
#   DIR            the build tree; default $BUILD_DIR, else build/
#   --no-build     run DIR/bin/hone as it is; install and build nothing
#   --bodies N     the problem size; default 65536
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

build_command() {
  install_packages without-tests
  # A tree that scripts/test.sh has set up keeps its tests, and so stays up to date.
  if [[ -e $build_dir/CMakeCache.txt ]]; then
    configure -DHONE_BUILD_CLI=ON
  else
    configure --preset release
  fi
  build hone_cli hone_embed
}

hone() {
  local word shown=()
  for word in "$@"; do
    [[ $word != *' '* ]] || word="'$word'"
    shown+=("$word")
  done
  printf '\n$ hone %s\n' "${shown[*]}"
  "$build_dir/bin/hone" "$@"
}

show_tuning() {
  local output=zeros:$bodies input=random:$bodies
  local command=(tune kernels_src/nbody.cu nbody --threads "$bodies")
  local arguments=(-- "$output" "$output" "$output" "$input" "$input" "$input" "$input" "$bodies" 0.01)
  printf '\nThe first run compiles the variants, checks their output and times them.\n'
  printf "By default the winner gives the plain build's results.\n"
  hone "${command[@]}" "${arguments[@]}"
  printf '\nThe second run finds the choice in the cache.\n'
  hone "${command[@]}" "${arguments[@]}"
  printf '\nThe third run states a tolerance, so -ftz, -prec-div and -prec-sqrt may win too.\n'
  hone "${command[@]}" --precision 1e-5 "${arguments[@]}"
}

show_inspection() {
  printf '\nThere is no GPU to use here, so a few variants are compiled, and none is run.\n'
  sed -nE '/^ *(driver|gpu) +FAILED +/ { s///; s/.*/(&)/p; q }' <<<"$diagnosis"
  hone inspect kernels_src/nbody.cu nbody --arch sm_80,sm_90 \
    --flags '-rest=baseline -maxrregcount=auto'
  printf '\nNothing was timed. With a GPU, this demo times the variants and shows the speed-up.\n'
}

wants_build=1
bodies=65536
while (($# > 0)); do
  case $1 in
    -h | --help) usage && exit ;;
    --no-build) wants_build= ;;
    --bodies)
      [[ ${2-} =~ ^[1-9][0-9]*$ ]] || wrong_usage "--bodies takes a positive integer"
      bodies=$2
      shift
      ;;
    -D?*) cmake_options+=("$1") ;;
    -*) wrong_usage "unknown option $1" ;;
    *) build_dir=$(realpath -m "$1") ;;
  esac
  shift
done

[[ -z $wants_build ]] || build_command
[[ -x $build_dir/bin/hone ]] ||
  die "there is no $build_dir/bin/hone; leave out --no-build to build it"

# An empty cache, so that the first run really tunes and the user's own cache is left alone.
HONE_CACHE_DIR=$(mktemp -d -t hone-demo-XXXXXX)
export HONE_CACHE_DIR
trap 'rm -rf "$HONE_CACHE_DIR"' EXIT

# The first run is to show the default.
unset HONE_PRECISION

cd "$root"
diagnosis=$("$build_dir/bin/hone" doctor 2>&1) || true
if grep -qE '^ *gpu +ok ' <<<"$diagnosis"; then
  show_tuning
else
  show_inspection
fi
