#pragma once

#include <map>
#include <string>

#include "ptx/module.hpp"

namespace hone::ptx {

/// Has an extracted kernel use the program's own variables in place of copies. `slots` names, for
/// each variable's symbol, a new constant that is to hold its address. Constant memory is read as
/// global memory, which sees every write in the order of its stream, however that was made.
void reach_variables_by_address(Module& module, const std::map<std::string, std::string>& slots);

}  // namespace hone::ptx
