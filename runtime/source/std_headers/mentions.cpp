#include "source/std_headers/mentions.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone::standard {
namespace {

constexpr std::array conditionals{"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef"};

/// Whether the text starts as `(x, 2.0)` does.
bool has_double_exponent(std::string_view call) {
  const std::size_t close = call.find(')');
  const std::string_view arguments = call.substr(0, close);
  const std::string_view exponent = trim(arguments.substr(arguments.rfind(',') + 1));
  return close != std::string_view::npos && arguments.rfind('(') == 0 && contains(exponent, ".") &&
         parse_real(exponent);
}

}  // namespace

std::vector<std::string_view> names_in(std::string_view list) {
  std::vector<std::string_view> names;
  for (const std::string_view line : split(list, '\n')) {
    std::ranges::copy(split(line, ' '), std::back_inserter(names));
  }
  std::erase(names, "");
  return names;
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

void Mentions::read(std::string_view clean) {
  pastes = pastes || contains(clean, "##");
  for (const std::string_view line : split(clean, '\n')) {
    if (const std::string_view name = directive(line, "include").value_or(""); name.size() > 2) {
      headers.emplace(name.substr(1, name.find_first_of(">\"", 1) - 1));
    } else {
      read_words(line);
    }
  }
}

void Mentions::read_words(std::string_view line) {
  std::string_view last;
  std::string_view before_last;
  bool in_typedef = false;
  const bool is_directive = trim(line).starts_with('#');
  const bool is_condition =
      is_directive && std::ranges::any_of(conditionals, [&](const char* name) {
        return directive(line, name).has_value();
      });
  for (std::size_t at = 0; at < line.size();) {
    const std::string_view word = first_word(line.substr(at));
    at += std::max<std::size_t>(word.size(), 1);
    if (word.empty()) {
      continue;
    }
    const std::string_view rest = line.substr(at, 8);
    words.emplace(word);
    if (last == "std" && before_last != "cuda") {
      in_std.emplace(word);
    }
    if (last == "define" || last == "using" || (in_typedef && trim(rest).starts_with(';'))) {
      defined.emplace(word);
    }
    if (is_condition) {
      tested.emplace(word);
    } else if (!is_directive && trim(rest).starts_with('=') && !trim(rest).starts_with("==")) {
      assigned.emplace(word);
    }
    may_raise_to_int =
        may_raise_to_int || (word == "pow" && !has_double_exponent(line.substr(at, 80)));
    in_typedef = in_typedef || word == "typedef";
    opens_std = opens_std || (word == "std" && last == "namespace" && before_last == "using");
    before_last = std::exchange(last, word);
  }
}

bool Mentions::includes_any(std::string_view list) const {
  return std::ranges::any_of(names_in(list), [&](auto name) { return headers.contains(name); });
}

bool Mentions::takes_over(std::string_view macro) const {
  return assigned.contains(macro) && defined.contains(macro) && !tested.contains(macro);
}

bool Mentions::uses(std::string_view name, std::string_view homes) const {
  return in_std.contains(name) || (opens_std && words.contains(name) && includes_any(homes));
}

}  // namespace hone::standard
