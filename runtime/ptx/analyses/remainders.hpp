#pragma once

#include <set>

#include "ptx/module.hpp"

namespace hone::ptx {

/// The subtractions of `x - x / 7 * 7` and `x - x / d * d`, in the forms that a compiler gives
/// them.
[[nodiscard]] std::set<const Instruction*> find_remainders(const Function& function);

}  // namespace hone::ptx
