#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hone/argument.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace hone::cli {

/// As hone::split, with parts that outlive the text.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);

/// At the commas that no pair of `brackets`, such as "()<>", encloses.
[[nodiscard]] std::vector<std::string> split_outside(std::string_view text,
                                                     std::string_view brackets);

/// "a, b and c"
[[nodiscard]] std::string listed(std::vector<std::string> parts);

using hone::shell_word;
using hone::wrapped;

[[nodiscard]] std::string percent(double fraction);

/// "const float* x"
[[nodiscard]] std::string declaration(const Parameter& parameter);
[[nodiscard]] std::string signature_text(const std::string& kernel,
                                         const std::vector<Parameter>& parameters);

/// The same, broken between parameters to fit 100 columns, and ending in a newline.
[[nodiscard]] std::string signature_lines(const std::string& kernel,
                                          const std::vector<Parameter>& parameters);

}  // namespace hone::cli
