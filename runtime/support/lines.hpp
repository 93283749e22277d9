#pragma once

#include <string>
#include <string_view>
#include <vector>

// Text for people to read, and to paste into a shell.
namespace hone {

/// Breaks between pieces to fit 100 columns, indents all lines but the first, and ends in a
/// newline.
[[nodiscard]] std::string fill_lines(const std::vector<std::string>& pieces,
                                     std::string_view indent);

/// The same, at any space.
[[nodiscard]] std::string wrapped(std::string_view paragraph, std::string_view indent = "");

/// With each control character as its escape, such as \x0a.
[[nodiscard]] std::string on_one_line(std::string_view text);

/// As one word for a POSIX shell.
[[nodiscard]] std::string shell_word(const std::string& text);

}  // namespace hone
