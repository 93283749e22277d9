#!/usr/bin/env bash
# Each directory of runtime/ includes only those that come before it in the manual's table.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cd "$source_dir/runtime"
# shellcheck disable=SC2016  # Markdown's backquotes
mapfile -t layers < <(sed -n '/^## Layers/,/^## P/s/^| `\([a-z]*\)` .*/\1/p' ../docs/internals.md)
[[ $(printf '%s/\n' "${layers[@]}" | sort) == "$(printf '%s\n' */ | sort)" ]] ||
  fail "the table lists ${layers[*]}, which are not the directories of runtime/"

allowed=hone
for layer in "${layers[@]}"; do
  allowed+="|$layer"
  if grep -rE --include='*.[ch]pp' '^#include "[a-z_]+/' "$layer" | grep -vE "\"($allowed)/"; then
    fail "$layer includes a layer above it"
  fi
done
