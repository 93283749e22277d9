#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Just enough of C++'s lexical rules to find directives and kernels. All take linear time.
namespace hone {

/// UTF-8 or Latin-1 with plain newlines, from a file as any editor may save it. Throws
/// CompileError if it is not text.
[[nodiscard]] std::string normalize_text(std::string_view bytes, const std::string& path);

/// The same length, with spaces for comments, raw strings and spliced line ends. The only
/// newlines left are those that end a logical line.
[[nodiscard]] std::string blank_comments(std::string_view text);

/// What follows the directive's name, if the line is that directive.
[[nodiscard]] std::optional<std::string_view> directive(std::string_view line,
                                                        std::string_view name);

/// The end of the word, literal or single character that starts at `at`, in a text without
/// comments.
[[nodiscard]] std::size_t end_of_token(std::string_view clean, std::size_t at);

/// The names that follow __global__, without their namespaces; templates among them.
[[nodiscard]] std::vector<std::string> declared_kernels(std::string_view text);

}  // namespace hone
