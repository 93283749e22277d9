#!/usr/bin/env bash
# libhone exports only what the public headers declare, and the entry for the stub of hone nvcc.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

symbols=$("$nm" -D --defined-only --demangle --format=just-symbols "$build_dir/lib/libhone.so")
expect_text "$symbols" '^hone::Program::from_file'
# Without it, an application could not catch hone's errors by type on every runtime.
expect_text "$symbols" '^typeinfo for hone::Error$'

declared=$(sed 's|//.*||' "$source_dir"/include/hone/*.hpp | grep -oE '\w+' | sort -u)
while read -r symbol; do
  name=${symbol##* for }
  [[ $name == hone::* ]] || fail "exports $symbol"
  mapfile -t words < <(grep -oE '\w+' <<<"${name%%[[(<]*}")
  for word in "${words[@]}"; do
    [[ $word == operator ]] || grep -qx "$word" <<<"$declared" ||
      fail "exports $symbol, but no public header has '$word'"
  done
done < <(grep -vx hone_interposer_v2 <<<"$symbols")
