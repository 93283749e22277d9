#pragma once

#include <string>
#include <vector>

#include "model/source.hpp"

// What an embedded source takes from the compile options of its target.
namespace hone {

/// The -I and -D among nvcc's words, which decide what is gathered, and the maths flags. Each comes
/// as one word.
[[nodiscard]] std::vector<std::string> options_among(const std::vector<std::string>& words);

/// Those that the program must carry. A macro that cannot reach the source would only keep it from
/// the choices that were made for the same files elsewhere.
[[nodiscard]] std::vector<std::string> options_to_carry(const std::vector<std::string>& options,
                                                        const Source& source);

}  // namespace hone
