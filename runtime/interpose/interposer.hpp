#pragma once

#include "interpose/abi.h"

namespace hone {

/// What the stubs of `hone nvcc` call. Whatever goes wrong in it, the program's own launch runs.
[[nodiscard]] const HoneInterposer& interposer();

}  // namespace hone
