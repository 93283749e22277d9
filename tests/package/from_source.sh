#!/usr/bin/env bash
# FetchContent from a git URL, then add_subdirectory. Both use the same source and binary
# directories, so that the library is compiled once. The consumer checks that it is undisturbed.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# A repository of its own has the uncommitted changes too, and needs none in the checkout.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
mkdir origin
cp -r "$source_dir"/{CMakeLists.txt,LICENSE,NOTICE,cmake,include,runtime,tests} origin/
git -C origin init --quiet --initial-branch=main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet -m test

check_parent() {
  "$cmake" --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
  run_app build/out/app "$scratch/build/_deps/hone-build/lib"
  expect_text "$(build/out/embedded)" first_edition
  expect_text "$("${cmake%/*}/ctest" --test-dir build --show-only)" '^Total Tests: 1$'
  "$cmake" --install build --prefix "$scratch/prefix"
  [[ $(find prefix -not -type d) == prefix/bin/app ]] || fail "installs $(find prefix -not -type d)"
}

configure_consumer "${dependencies[@]}" -DUSE=fetch "-DURL=file://$scratch/origin"
check_parent

rm -r origin prefix build/out build/_deps/hone-build/lib
configure_consumer "${dependencies[@]}" -DUSE=subdirectory \
  "-DDIRECTORY=$scratch/build/_deps/hone-src"
check_parent
