#pragma once

#include <string_view>

#include "ptx/module.hpp"

namespace hone::ptx {

/// It knows PTX's grammar and not its vocabulary, so it takes the instructions and directives of
/// later releases. The text ends at a zero byte. Throws CompileError.
[[nodiscard]] Module parse(std::string_view text);

}  // namespace hone::ptx
