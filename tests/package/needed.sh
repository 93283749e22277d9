#!/usr/bin/env bash
# The binaries load on a machine that has no CUDA and none of the libraries that hone is built with.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

binaries=(lib/libhone.so lib/hone/hone-worker lib/hone/hone-embed)
[[ $with_cli != ON ]] || binaries+=(bin/hone lib/hone/hone-nvcc)

system='^(lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|atomic|[a-z]+san|hone)\.so|ld-linux)'
for binary in "${binaries[@]}"; do
  needed=$("$readelf" --dynamic "$build_dir/$binary" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
  expect_text "$needed" '^libc\.so'
  if others=$(grep -vE "$system" <<<"$needed"); then
    fail "$binary needs $others"
  fi
done
