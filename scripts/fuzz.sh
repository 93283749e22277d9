#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [TARGET...] [--seconds N] [-DNAME=VALUE]...
#
# Installs clang, builds the fuzz targets with libFuzzer, ASan and UBSan, and runs each on one core.
# The build tree is $BUILD_DIR, else build-fuzz/. Its fuzz/ keeps the corpora, logs and findings.
#
#   TARGET         source, flags, expression, cubin, ptx, wire, record, npy, csv, python or t1;
#                  default all
#   --seconds N    for each target; default 60
#   -DNAME=VALUE   passed to CMake
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

build_dir=$(realpath -m "${BUILD_DIR:-$root/build-fuzz}")
# Debian 12's default, 14, cannot compile libstdc++'s ranges.
clang_version=19
flags=(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS "-fsanitize=fuzzer-no-link,address,undefined"
  -fno-sanitize-recover=all)

provide_clang() {
  local missing=()
  export CXX=clang++-$clang_version
  have "$CXX" || missing+=("clang-$clang_version")
  if ! have "$CXX" || [[ ! -d $("$CXX" -print-resource-dir)/lib ]]; then
    missing+=("libclang-rt-$clang_version-dev")
  fi
  # It has the symbolizer, which names the lines of a finding.
  have "llvm-symbolizer-$clang_version" || missing+=("llvm-$clang_version")
  apt_install "${missing[@]}"
}

fuzz() {
  local program=$build_dir/bin/fuzz_$1 work=$build_dir/fuzz/$1
  mkdir -p "$work/corpus"
  say "Fuzzing $1 for $seconds s"
  "$program" "--prepare=$work" || return
  # The inputs are small, so one large allocation means that a declared length was believed.
  if ! (cd "$work" && UBSAN_OPTIONS=print_stacktrace=1 "$program" corpus -dict=dictionary \
    -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=128 -print_final_stats=1 \
    -artifact_prefix="$work/" &>log); then
    grep -v '^#[0-9]' "$work/log" | tail -n 100 >&2
    return 1
  fi
  echo "$1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") executions, no finding"
}

seconds=60
targets=()
while (($# > 0)); do
  argument=$1
  shift
  case $argument in
    -h | --help) usage && exit ;;
    --seconds)
      [[ ${1-} =~ ^[1-9][0-9]*$ ]] || wrong_usage "--seconds takes a positive whole number"
      seconds=$1
      shift
      ;;
    -D?*) cmake_options+=("$argument") ;;
    -*) wrong_usage "unknown option $argument" ;;
    *)
      [[ -f $root/tests/fuzz/${argument}_target.cpp ]] || wrong_usage "unknown target $argument"
      targets+=("$argument")
      ;;
  esac
done
if ((${#targets[@]} == 0)); then
  mapfile -t targets < <(basename -s _target.cpp "$root"/tests/fuzz/*_target.cpp)
fi

provide_clang
install_packages with-tests
configure -DHONE_FUZZ=ON -DHONE_BUILD_CLI=ON -DHONE_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=Fuzz \
  "-DCMAKE_CXX_FLAGS=${flags[*]}"

failed=()
for target in "${targets[@]}"; do
  build "fuzz_$target"
  fuzz "$target" || failed+=("$target")
done
((${#failed[@]} == 0)) || die "findings in ${failed[*]}; the inputs are in $build_dir/fuzz"
