#pragma once

#include <string_view>

// How the hone command hands a compiler's command line to hone-nvcc.
namespace hone::launcher {

/// Whether the command's first word is a program to run, and not one of hone's commands.
[[nodiscard]] bool names_compiler(std::string_view word);

/// Becomes hone-nvcc, or else the compiler itself. Returns an exit status if neither starts.
[[nodiscard]] int hand_over(char** argv);

}  // namespace hone::launcher
