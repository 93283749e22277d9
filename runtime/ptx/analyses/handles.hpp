#pragma once

#include "model/build.hpp"
#include "ptx/module.hpp"

namespace hone {

/// Sets `handles` and `has_other_handles`. The kernel is the first of the functions.
void find_handles(const ptx::Functions& functions, Traits& traits);

}  // namespace hone
