#!/usr/bin/env bash
# Usage: bench/replay_score.sh DIR [SEEDS]
#
# Replays the search on each DIR/*.csv with the seeds 0 to SEEDS - 1 (default 10). Prints the mean
# score after 50, 100 and 200 evaluations, and the search's CPU time for one of the 200.
# The command is $HONE, else bin/hone in $BUILD_DIR (default build/).
set -euo pipefail
export LC_ALL=C

fail() {
  echo "replay_score.sh: $2" >&2
  exit "$1"
}

hone=${HONE:-${BUILD_DIR:-$(dirname "${BASH_SOURCE[0]}")/../build}/bin/hone}
seeds=${2:-10}
[[ $# -ge 1 && $# -le 2 && -d $1 && $seeds =~ ^[1-9][0-9]*$ ]] ||
  fail 2 "usage: bench/replay_score.sh DIR [SEEDS]"
command -v "$hone" >/dev/null || fail 1 "there is no $hone; build it, or set HONE"
command -v jq >/dev/null || fail 1 "jq is needed"
shopt -s nullglob
files=("$1"/*.csv)
((${#files[@]} > 0)) || fail 1 "$1 has no .csv file"

rows=
for file in "${files[@]}"; do
  for ((seed = 0; seed < seeds; ++seed)); do
    rows+=$(basename "$file" .csv)
    for evaluations in 50 100 200; do
      result=$("$hone" replay "$file" --evaluations "$evaluations" --seed "$seed" --json)
      rows+=$'\t'$(jq .score <<<"$result")
    done
    rows+=$'\t'$(jq '1000 * .search_seconds / .evaluations' <<<"$result")$'\n'
  done
done

printf %s "$rows" | awk -F '\t' -v seeds="$seeds" '
  function show(name, sums, n) {
    printf "%-28s %6.3f %6.3f %6.3f %8.2f\n", name, sums[2] / n, sums[3] / n, sums[4] / n, sums[5] / n
  }
  BEGIN { printf "%-28s %6d %6d %6d %8s\n", "space", 50, 100, 200, "ms each" }
  { for (i = 2; i <= 5; ++i) { space[i] += $i; all[i] += $i } }
  NR % seeds == 0 { show($1, space, seeds); split("", space) }
  END { show("mean", all, NR) }'
