#!/usr/bin/env bash
# Usage: scripts/check-newest-gcc.sh [FILE...]
#
# Checks the library and the command with the newest GCC and its own standard library, with warnings
# as errors. No code is made. It checks what is affected by the given files, else by the changes since
# $BASE (default origin/main; empty for everything). GCC comes from conda-forge if there is a
# micromamba, and else from apt. The build tree is $BUILD_DIR, else build-newest-gcc/.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

build_dir=$(realpath -m "${BUILD_DIR:-$root/build-newest-gcc}")

# Sets `compiler`.
provide_gcc() {
  if have micromamba; then
    compiler=$deps_dir/gcc/bin/g++
    if [[ ! -x $compiler ]]; then
      say "Fetching conda-forge's GCC into $deps_dir/gcc"
      micromamba create --yes --quiet --prefix "$deps_dir/gcc" --channel conda-forge gxx
    fi
  else
    can_use_apt || die "the newest GCC comes through micromamba or apt-get, and there is neither"
    apt_update_once
    compiler=$(apt-cache search --names-only '^g\+\+-[0-9]+$' | cut -d ' ' -f 1 | sort -V | tail -n 1)
    [[ -n $compiler ]] || die "apt has no g++-N"
    have "$compiler" || apt_install "$compiler"
  fi
}

files=()
for argument in "$@"; do
  case $argument in
    -h | --help) usage && exit ;;
    -*) wrong_usage "unknown option $argument" ;;
    *)
      [[ -f $argument ]] || wrong_usage "$argument is not a file"
      files+=("$argument")
      ;;
  esac
done

install_packages without-tests
have jq || apt_install jq
provide_gcc
# conda-forge's GCC has a C library of its own, so the system's headers must come after that one's.
flags=(-O0 -idirafter /usr/include)
"$compiler" "${flags[@]}" -std=c++20 -fsyntax-only -x c++ - <<'END' ||
#include <version>
static_assert(_GLIBCXX_RELEASE == __GNUC__);
END
  die "$compiler does not use its own standard library"
configure --preset release "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_CXX_FLAGS=${flags[*]}" \
  -DCMAKE_BUILD_TYPE=Plain -DHONE_WERROR=ON

select_units "${files[@]}"
say "Checking ${#units[@]} translation units with $("$compiler" --version | sed -n 1p)"
jq -j '.[].command + " -fsyntax-only\u0000"' "$build_dir/checked/compile_commands.json" |
  xargs -0 -r -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" sh -c ||
  die "the newest GCC has findings"
say "No findings"
