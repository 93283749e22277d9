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

hone=$scratch/build/hone
options=("${dependencies[@]}" "-DDIRECTORY=$hone")

check_parent() {
  "$cmake" --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
  run_app build/out/app "$hone/build/lib"
  expect_text "$(build/out/embedded)" first_edition
  expect_text "$("${cmake%/*}/ctest" --test-dir build --show-only)" '^Total Tests: 1$'
  "$cmake" --install build --prefix "$scratch/prefix"
  [[ $(find prefix -not -type d) == prefix/bin/app ]] || fail "installs $(find prefix -not -type d)"
}

# The consumer has no build type yet, and must not be given one.
configure_consumer "${options[@]}" -DUSE=fetch "-DURL=file://$scratch/origin"

# ccache has the library's objects from the tree that is being tested. It finds them if the options
# are the same, and the compiler runs in hone's own build directory, as it did there.
if [[ $cxx_launcher == *ccache ]]; then
  cat >launcher <<EOF
#!/usr/bin/env bash
arguments=()
for argument; do
  [[ \$previous != -o && \$previous != -MF ]] || argument=\$PWD/\$argument
  arguments+=("\$argument")
  previous=\$argument
done
cd "$hone/build" && exec "$cxx_launcher" "\${arguments[@]}"
EOF
  chmod +x launcher
  options+=("-DCMAKE_CXX_COMPILER_LAUNCHER=$scratch/launcher" "-DCMAKE_BUILD_TYPE=$build_type"
    "-DCMAKE_CXX_FLAGS=$cxx_flags" "-DHONE_WERROR=$werror")
  configure_consumer "${options[@]}"
fi
check_parent

rm -r origin prefix build/out "$hone/build/lib"
configure_consumer "${options[@]}" -DUSE=subdirectory
check_parent
