#!/usr/bin/env bash
# Usage: scripts/lint.sh [--fix] [FILE...]
#
# Checks the given files with clang-format, clang-tidy, shellcheck, ruff and mypy, and installs those
# where they are missing. Any finding is an error. With no file it checks all, except that clang-tidy
# gets only what is affected by the changes since $BASE (default origin/main; empty for everything).
# clang-tidy takes its compile commands from $BUILD_DIR, else build/.
#
#   --fix   apply clang-tidy's fixes and clang-format's layout
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

# Findings differ between major versions, so these are fixed.
format_version=14.0.6
tidy_version=22.1.8
ruff_version=0.12.0
mypy_version=1.16.1

# Sets `tool` to the distribution's build of that major version, else to the one from PyPI.
provide_llvm_tool() {
  local name=$1 version=$2
  local package=$name-${version%%.*}
  local wheel=$deps_dir/$name-$version
  local in_wheel=$wheel/${name/-/_}/data/bin/$name
  if ! have "$package" && [[ ! -x $in_wheel ]]; then
    if can_use_apt && apt_update_once && apt-get -s install "$package" &>/dev/null; then
      apt_install "$package"
    else
      pip_install "$wheel" "$name==$version"
    fi
  fi
  tool=$(command -v "$package" || echo "$in_wheel")
}

run_tidy() {
  local jobs=1
  # Two fixes of one header at once would damage it.
  [[ -n $fix ]] || jobs=$(job_count)
  # shellcheck disable=SC2016  # the inner shell expands it
  printf '%s\0' "${units[@]}" | xargs -0 -n 1 -P "$jobs" \
    bash -c 'output=$("$@" 2>&1) || ! printf "%s\n" "$output"' - \
    "$tool" -p "$build_dir/checked" --config-file "$root/.clang-tidy" --quiet ${fix:+--fix}
}

fix=
files=()
for argument in "$@"; do
  case $argument in
    -h | --help) usage && exit ;;
    --fix) fix=1 ;;
    -*) wrong_usage "unknown option $argument" ;;
    *)
      [[ -f $argument ]] || wrong_usage "$argument is not a file"
      files+=("$(realpath --relative-to="$root" "$argument")")
      ;;
  esac
done

cd "$root"
named=("${files[@]}")
if ((${#files[@]} == 0)); then
  mapfile -t files < <(find .ci bench examples include kernels_src python runtime scripts tests -type f \
    -not -path '*/build/*' | sort)
fi

to_format=() to_tidy=() to_shellcheck=() to_ruff=()
for file in "${files[@]}"; do
  [[ ! $file =~ \.(cpp|hpp|h|cu|cuh)$ ]] || to_format+=("$file")
  [[ ! $file =~ \.(cpp|hpp)$ ]] || to_tidy+=("$file")
  [[ ! $file =~ (\.sh|\.slurm|^\.ci/run)$ ]] || to_shellcheck+=("$file")
  [[ ! $file =~ \.pyi?$ ]] || to_ruff+=("$file")
done

failed=()
if ((${#to_tidy[@]} > 0)); then
  provide_llvm_tool clang-tidy "$tidy_version"
  if [[ ! -e $build_dir/compile_commands.json || $(cmake_value HONE_BUILD_TESTS) != ON ||
    $(cmake_value HONE_MPI) != ON ]]; then
    install_packages with-tests
    configure --preset test
  fi
  # Some sources include what hone_embed makes.
  build hone_embedded_headers
  select_units "${named[@]}"
  say "clang-tidy: ${#units[@]} translation units"
  ((${#units[@]} == 0)) || run_tidy || failed+=(clang-tidy)
fi
if ((${#to_format[@]} > 0)); then
  provide_llvm_tool clang-format "$format_version"
  say "clang-format: ${#to_format[@]} files"
  [[ -z $fix ]] || "$tool" -i "${to_format[@]}"
  "$tool" --dry-run --Werror "${to_format[@]}" || failed+=(clang-format)
fi
if ((${#to_shellcheck[@]} > 0)); then
  have shellcheck || apt_install shellcheck
  say "shellcheck: ${#to_shellcheck[@]} files"
  shellcheck --external-sources "${to_shellcheck[@]}" || failed+=(shellcheck)
fi
if ((${#to_ruff[@]} > 0)); then
  python_tools=$deps_dir/ruff-$ruff_version-mypy-$mypy_version
  [[ -d $python_tools ]] || pip_install "$python_tools" "ruff==$ruff_version" \
    "mypy==$mypy_version" mypy_extensions typing_extensions pathspec tomli
  say "ruff and mypy: ${#to_ruff[@]} files"
  export RUFF_NO_CACHE=true
  [[ -z $fix ]] || "$python_tools/bin/ruff" format "${to_ruff[@]}"
  "$python_tools/bin/ruff" check "${to_ruff[@]}" || failed+=(ruff)
  "$python_tools/bin/ruff" format --check "${to_ruff[@]}" || failed+=(ruff)
  PYTHONPATH=$python_tools python3 -m mypy --cache-dir "$deps_dir/mypy-cache" \
    bench/compare bench/python_launch.py bench/solver/run.py examples/python python/hone \
    scripts/lib/units.py || failed+=(mypy)
fi

((${#failed[@]} == 0)) || die "findings from ${failed[*]}"
say "No findings"
