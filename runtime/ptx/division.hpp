#pragma once

#include "ptx/module.hpp"

namespace hone::ptx {

/// Turns each integer division or remainder by a positive constant into shifts and products that
/// give the same for every dividend. The compiler's front end does so, but the assembler does not,
/// so a pass that makes constants ends with this.
void divide_by_constants(Function& function);

}  // namespace hone::ptx
