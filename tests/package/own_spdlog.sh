#!/usr/bin/env bash
# An application's spdlog and the one inside libhone do not see each other.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

install_and_move "$scratch/prefix"
configure_consumer -DUSE=package "-Dhone_ROOT=$scratch/prefix" -DOWN_SPDLOG=ON
"$cmake" --build build --target own_spdlog

LD_LIBRARY_PATH=$standin_dir build/own_spdlog >out 2>err || fail "$(cat out err)"
[[ $(cat out) == $'app says: before\napp says: after' ]] || fail "it logged: $(cat out)"
expect_text "$(cat err)" '^hone: .*increment'
