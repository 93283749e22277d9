#!/usr/bin/env bash
# Usage: bench/launch_cost/run.sh [HONE]
#
# Prints the host's time for a launch under `hone nvcc`, over that of a plain <<<>>>.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
hone=$(realpath "${1-$here/../../build/bin/hone}")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
export HONE_CACHE_DIR=$work/cache

# nvcc names an unnamed namespace after the file.
cp "$here/burst.cu" plain.cu
nvcc -O2 -arch=native -DBURST=plain_burst -c plain.cu
"$hone" nvcc -O2 -arch=native -DBURST=interposed_burst -c "$here/burst.cu"
nvcc -O2 -arch=native "$here/main.cu" plain.o burst.o -o launch_cost

printf '| launch | default stream | another stream |\n|---|--:|--:|\n'
winners=(-fold=n '-fold=n -restrict=out,in' '-fold=n -restrict=out,in -coarsen=2'
  '-fold=n -restrict=out,in -overlap=true')
export HONE_FLAGS='scale0: -rest=baseline;'
for i in "${!winners[@]}"; do
  HONE_FLAGS+="scale$((i + 1)): ${winners[i]} -rest=baseline;"
done
HONE_MODE=off ./launch_cost "hone off"
./launch_cost "no winner" "${winners[@]}"
