#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/source.hpp"

// What an embedded source takes from the compile options of its target.
namespace hone {

/// The include directories, the macros and the maths flags, as one word each. Each line of `text`
/// is a letter, a space and a value:
///
///   I  an include directory
///   X  one that the compiler knows by itself, so that a later I does not count
///   D  a definition
///   F  flags for nvcc, as for a shell
///   W  one of CMake's compile options
[[nodiscard]] std::vector<std::string> options_in(std::string_view text);

/// Those that the program must carry. A macro that cannot reach the source would only keep it from
/// the choices that were made for the same files elsewhere.
[[nodiscard]] std::vector<std::string> options_to_carry(const std::vector<std::string>& options,
                                                        const Source& source);

}  // namespace hone
