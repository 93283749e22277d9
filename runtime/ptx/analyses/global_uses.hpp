#pragma once

#include <vector>

#include "model/build.hpp"
#include "ptx/analyses/dataflow.hpp"

namespace hone {

/// Whether the compiler has made the variable for itself, as it does for a string or a table.
[[nodiscard]] bool is_compilers_own(std::string_view symbol);

/// The user's variables, without the compiler's own strings and tables.
[[nodiscard]] std::vector<Global> analyze_globals(const ptx::Module& module);

/// Names in `traits` the user's variables that a kernel and all that it may call may touch.
void find_global_uses(const ptx::Module& module, const ptx::Functions& functions,
                      const ptx::Dataflow& flow, Traits& traits);

}  // namespace hone
