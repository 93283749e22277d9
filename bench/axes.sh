#!/usr/bin/env bash
# Usage: bench/axes.sh steps|search|extras [BUILD_DIR]
#
# Runs hone-bench-kernels under several settings, and prints a Markdown table. Needs a GPU.
#
#   steps    speed-up over the baseline as axes are added, and with the maths flags always on
#   search   the default budget's winners against HONE_BUDGET=exhaustive
#   extras   what each axis that is searched only on request adds, to the baseline and to the winner
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
bench=${2:-$root/build}/bin/hone-bench-kernels
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HONE_CACHE_DIR=$work/cache HONE_MODE=retune HONE_LOG_FILE=$work/log

baseline=4 winner=5 compiled=9 seconds=11 # fields of a row of its table

# run FLAGS, leaving the rows in $work/rows
run() {
  rm -f "$work/log"
  HONE_FLAGS=$1 "$bench" --kernels "$root/kernels_src" | grep '^| `' >"$work/rows"
}

# field NUMBER
field() { awk -F ' *[|] *' -v n="$1" '{ print $n }' "$work/rows"; }

# column TITLE, of the values on stdin
column() { { echo "$1" && cat; } >"$(printf '%s/column-%02d' "$work" "$(find "$work" -name 'column-*' | wc -l)")"; }

# ratio TITLE FILE: the times in FILE over those on stdin
ratio() { paste "$2" - | awk '{ printf "%.3f\n", $1 / $2 }' | column "$1"; }

start() {
  run "$1"
  field 2 | column kernel
  field $baseline >"$work/baseline"
  field $winner >"$work/winner"
}

print_table() {
  paste -d '|' "$work"/column-* | awk -F '|' '
    { line = $0; gsub(/[|]/, " | ", line); print "| " line " |"; columns = NF }
    NR == 1 { printf "|---|"; for (i = 2; i <= NF; i++) printf "--:|"; print "" }
    NR > 1 { for (i = 2; i <= NF; i++) logs[i] += log($i) }
    END {
      printf "| geometric mean |"
      for (i = 2; i <= columns; i++) printf " %.3f |", exp(logs[i] / (NR - 1))
      print ""
    }'
}

steps() {
  local flags='-rest=baseline -maxrregcount=auto' step
  start "$flags"
  ratio caps "$work/baseline" <"$work/winner"
  for step in 'bounds:-launch-bounds=auto' 'maths:-ftz=auto -prec-div=auto -prec-sqrt=auto' \
    'block:-block=auto' 'restrict:-restrict=auto' 'fold:-fold=auto' 'rest:-rest=auto'; do
    flags+=" ${step#*:}"
    run "$flags"
    field $winner | ratio "+ ${step%%:*}" "$work/baseline"
  done
  run '-ftz=false -prec-div=true -prec-sqrt=true'
  field $winner | ratio 'all but maths' "$work/baseline"
  # Pins are part of the baseline, and one open axis gets that timed.
  run '-rest=baseline -ftz=true -prec-div=false -prec-sqrt=false -maxrregcount=auto'
  field $baseline | ratio 'maths always on' "$work/baseline"
}

search() {
  start ''
  column 'default (us)' <"$work/winner"
  field $compiled | column compiled
  field $seconds | column 'to tune (s)'
  rm -rf "$HONE_CACHE_DIR"
  HONE_BUDGET=exhaustive run ''
  field $winner | column 'exhaustive (us)'
  field $compiled | column compiled
  field $seconds | column 'to tune (s)'
  field $winner | ratio 'default / exhaustive' "$work/winner"
}

extras() {
  local pins axis also
  start ''
  pins=$(sed -n 's/.* | //p' "$work/log" | paste -sd ';')
  for axis in smem-spilling align dlcm register-usage-level carveout; do
    # Only a variant that spills can spill to shared memory.
    [[ $axis == smem-spilling ]] && also='-maxrregcount=auto -launch-bounds=auto' || also=
    run "-rest=baseline -$axis=auto $also"
    field $baseline >"$work/before"
    field $winner | ratio "$axis, baseline" "$work/before"
    run "$pins; -$axis=auto $also"
    field $winner | ratio "$axis, winner" "$work/winner"
  done
}

case ${1-} in
  steps) steps ;;
  search) search ;;
  extras) extras ;;
  *) sed -n '2,8s/^# \?//p' "${BASH_SOURCE[0]}" >&2 && exit 2 ;;
esac
print_table
