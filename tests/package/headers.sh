#!/usr/bin/env bash
# Each public header stands alone in C++17, and brings in nothing but the standard library.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

for header in "$source_dir"/include/hone/*.hpp; do
  name=hone/${header##*/}
  [[ $name != hone/mpi.hpp ]] || continue # the MPI example is C++17
  echo "$name"
  printf '#include <%s>\n#include <%s>\nint main() {}\n' "$name" "$name" >use.cpp
  "$cxx" -std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only \
    -I "$source_dir/include" use.cpp
  if grep -E '^\s*#\s*include' "$header" | grep -vE '<[a-z_]+>|"hone/'; then
    fail "$name includes more than hone and the standard library"
  fi
done
