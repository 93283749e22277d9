#!/usr/bin/env bash
# A copy of the build tree uses its own library and worker.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

mkdir -p moved/bin moved/lib
cp -a "$build_dir"/lib/libhone.so* "$build_dir/lib/hone" moved/lib/
[[ $with_cli == ON ]] || skip "the hone command is not built"
cp "$build_dir/bin/hone" moved/bin/

run_command "$scratch/moved"
