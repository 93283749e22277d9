#!/usr/bin/env bash
# find_package(hone) works after the installation has been moved, and checks the version.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

prefix="$scratch/moved here"
install_and_move "$prefix"
if grep -rF -e "$source_dir" -e "$build_dir" -e "$scratch" "$prefix/$install_libdir/cmake"; then
  fail "the package has an absolute path"
fi

package=(-DUSE=package "-DCMAKE_PREFIX_PATH=$prefix")
output=$(output_of_failure configure_consumer "${package[@]}" -DWANTED=999)
expect_text "$output" "honeConfig.cmake, version: $version"

package+=("-DWANTED=${version%.*}")
output=$(output_of_failure configure_consumer "${package[@]}" -DCOMPONENTS=nccl)
expect_text "$output" "hone has no component nccl"

configure_consumer "${package[@]}" "-DCOMPONENTS=$components"
"$cmake" --build build
run_app build/app "$prefix/$install_libdir"
run_command "$prefix"
[[ -z $components ]] || build/ranks

# An edit of a header reaches the embedded source, which then needs neither file.
sed -i s/first_edition/second_edition/ consumer/headers/step.cuh
"$cmake" --build build
rm -r consumer
expect_text "$(build/embedded)" second_edition
