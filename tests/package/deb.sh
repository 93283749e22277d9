#!/usr/bin/env bash
# The Debian package holds a hone that works, and pkg-config finds its library.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

for tool in dpkg-deb dpkg-shlibdeps file pkg-config; do
  command -v "$tool" >/dev/null || skip "no $tool"
done
"$(dirname "$cmake")/cpack" --config "$build_dir/CPackConfig.cmake" -B .
expect_text "$(dpkg-deb --field hone_"$version"_*.deb Depends)" 'libstdc\+\+6'
dpkg-deb --extract hone_"$version"_*.deb root
prefix=$scratch/root/usr
run_command "$prefix"

export PKG_CONFIG_PATH=$prefix/$install_libdir/pkgconfig
expect_text "$(pkg-config --modversion hone)" "^$version$"
echo '#include <cstdio>
#include <hone/version.hpp>
int main() { std::puts(hone::version()); }' >app.cpp
read -ra flags <<<"$cxx_flags $(pkg-config --cflags --libs hone)"
"$cxx" -std=c++17 app.cpp "${flags[@]}" -o app
expect_text "$(LD_LIBRARY_PATH=$(pkg-config --variable=libdir hone) ./app)" "^$version$"
