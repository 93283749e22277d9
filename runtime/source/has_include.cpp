#include "source/has_include.hpp"

#include <algorithm>

#include "source/known_headers.hpp"
#include "source/lexing.hpp"
#include "source/tokens.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// Only the header's name is replaced, since a macro around the test may do anything with it.
/// NVRTC 12.1 sees no header in memory, so this is a file that every Linux has.
constexpr std::string_view existing = "\"/proc/version\"";

/// What follows the parenthesis, if the text starts with one.
std::optional<std::string_view> argument_of(std::string_view rest) {
  const auto skip = [](std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  };
  rest = skip(rest);
  return rest.starts_with('(') ? std::optional(skip(rest.substr(1))) : std::nullopt;
}

/// The token that makes the compiler give the right answer.
std::string replacement(std::string_view token, bool is_users) {
  const std::string_view name = token.substr(1, token.size() - 2);
  if (is_users || is_system_header(name)) {
    return std::string(existing);
  }
  // The "./" leads past the stand-ins, to the toolkit's own directories.
  return name.starts_with('/') ? std::string(token) : cat(token[0], "./", token.substr(1));
}

}  // namespace

void HasInclude::note_macro(std::string_view definition) {
  const std::size_t end = definition.empty() ? 0 : end_of_token(definition, 0);
  const std::string_view rest = definition.substr(end);
  // Its name is passed on to a test, or it is the test under another name.
  const auto words = words_of(rest);
  if (std::ranges::any_of(words, [&](std::string_view word) { return tests_.contains(word); }) &&
      (rest.starts_with('(') || !contains(rest, "("))) {
    tests_.emplace(definition.substr(0, end));
  }
}

HasInclude::Answered HasInclude::answer(std::string_view text, const Lookup& user_has) const {
  const std::string clean = blank_comments(text);
  Answered answered;
  std::size_t copied = 0;
  const auto replace = [&](std::string_view piece, std::string_view by) {
    const auto at = static_cast<std::size_t>(piece.data() - clean.data());
    if (at >= copied && text.substr(at, piece.size()) == piece) {
      answered.text += cat(text.substr(copied, at - copied), by);
      copied = at + piece.size();
    }
  };
  for (const std::string_view line : split(clean, '\n')) {
    const bool is_condition = directive(line, "if") || directive(line, "elif");
    if (!is_condition && !directive(line, "define")) {
      continue;
    }
    for (const std::string_view word : words_of(line)) {
      const auto argument = argument_of({word.end(), line.end()});
      const std::string_view token = header_token(argument.value_or(""));
      const bool is_test = tests_.contains(word);
      // In a condition a <name> or "name" can be little else, even if a library defines the macro.
      if (token.size() > 2 && (is_test || (is_condition && !word.starts_with("__has_")))) {
        replace(token, replacement(token, user_has(token, word == "__has_include_next")));
      } else if (argument && is_test && is_condition) {
        replace(word, cat(needs_nvcc_marker, "(this) ", word));
        answered.has_computed = true;
      }
    }
  }
  answered.text += text.substr(copied);
  return answered;
}

}  // namespace hone
