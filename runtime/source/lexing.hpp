#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Just enough of C++'s lexical rules to find directives and kernels. All take linear time.
namespace hone {

/// UTF-8 or Latin-1 with plain newlines and splices, from a file as any editor may save it.
/// Throws CompileError if it is not text.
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

/// A "name" or <name>, with its delimiters, at the start of `text`; or nothing.
[[nodiscard]] std::string_view header_token(std::string_view text);

enum class Kernels : bool { all, templates };

/// The names that follow __global__ outside `#if 0`, without their namespaces.
[[nodiscard]] std::vector<std::string> declared_kernels(std::string_view text,
                                                        Kernels which = Kernels::all);

}  // namespace hone
