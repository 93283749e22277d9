#pragma once

#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// `functions` are the kernel and then all that it may call. It cannot see a race on plain global
/// memory, which only trials can find.
[[nodiscard]] Independence independence_of(const ptx::Functions& functions);

}  // namespace hone
