#!/usr/bin/env bash
# Both paths through scripts/demo.sh. The stand-in driver plays the GPU.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

[[ $with_cli == ON ]] || skip "the hone command is not built"
demo=("$source_dir/scripts/demo.sh" --no-build --bodies 256)

# This hides a real GPU, and is ignored where there is none.
output=$(CUDA_VISIBLE_DEVICES=-1 "${demo[@]}" "$build_dir")
expect_text "$output" 'sm_80'
expect_text "$output" '^Nothing was timed'
(($(wc -l <<<"$output") <= 40)) || fail "shows more than a screenful:"$'\n'"$output"
if grep -E '[0-9] [mu]s\b' <<<"$output"; then
  fail "shows a time with no GPU"
fi

export HONE_FLAGS="-rest=baseline -prec-div=auto -block=auto"
output=$(LD_LIBRARY_PATH=$standin_dir "${demo[@]}" "$build_dir")
expect_text "${output%The second run*}" '[0-9] [mu]s\b'
expect_text "${output%The second run*}" 'precision ieee: compiled'
expect_text "${output#*The second run}" 'precision ieee: from the cache'
expect_text "${output#*The third run}" 'precision 1e-5: compiled'

expect_text "$(output_of_failure "${demo[@]}" "$scratch/none")" 'there is no .*/none/bin/hone'
