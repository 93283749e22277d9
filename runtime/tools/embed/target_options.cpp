#include "tools/embed/target_options.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "compile/unit.hpp"
#include "source/gather.hpp"
#include "source/lexing.hpp"
#include "source/std_headers/mentions.hpp"
#include "space/pins.hpp"
#include "space/pins_words.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// The rest may be for another compiler, and mean nothing to hone or something else.
Pins pins_among(const std::vector<std::string>& words) {
  constexpr std::array valued{"D",
                              "U",
                              "I",
                              "define-macro",
                              "undefine-macro",
                              "include-path",
                              "isystem",
                              "system-include",
                              "Xcompiler",
                              "compiler-options",
                              "ftz",
                              "prec-div",
                              "prec-sqrt",
                              "fmad"};
  std::vector<std::string> wanted;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string body = word.substr(std::min(word.find_first_not_of('-'), word.size()));
    const std::string name = body.substr(0, body.find('='));
    const bool is_valued = body != word && std::ranges::count(valued, name) != 0;
    if (is_valued || body == "use_fast_math" || word.starts_with("-D") || word.starts_with("-U") ||
        word.starts_with("-I")) {
      wanted.push_back(quote_flag(word));
    }
    if (is_valued && body == name && i + 1 < words.size()) {
      wanted.push_back(quote_flag(words[++i]));
    }
  }
  return pins_for(parse_flags(join(wanted, " "), "the target's options"), "");
}

}  // namespace

std::vector<std::string> options_in(std::string_view text) {
  constexpr std::string_view shell = "SHELL:";
  Pins pins;
  std::vector<std::string_view> implicit;
  std::vector<std::string> words;
  for (const std::string_view line : split(text, '\n')) {
    const char kind = line.size() > 2 ? line.front() : '-';
    const std::string_view value = line.substr(std::min<std::size_t>(2, line.size()));
    if (kind == 'X') {
      implicit.push_back(value);
    } else if (kind == 'D' || (kind == 'I' && std::ranges::count(implicit, value) == 0)) {
      pins.add(pins_among(std::exchange(words, {})));
      pins.add_option(cat('-', kind, value));
    } else if (kind == 'F' || (kind == 'W' && value.starts_with(shell))) {
      std::ranges::transform(split_unquoted(value.substr(kind == 'F' ? 0 : shell.size()), " \t"),
                             std::back_inserter(words), unquote);
    } else if (kind == 'W') {
      words.emplace_back(value);
    }
  }
  pins.add(pins_among(words));
  for (const auto& [axis, value] : pins.axes) {
    pins.options.push_back(cat('-', axis, '=', value));
  }
  return pins.options;
}

std::vector<std::string> options_to_carry(const std::vector<std::string>& options,
                                          const Source& source) {
  std::string text;
  for (const SourceFile& file : source.files) {
    text += blank_comments(file.text);
  }
  const bool pastes = contains(text, "##");
  const auto matters = [&](const std::string& option) {
    const std::string_view name = standard::first_word(std::string_view(option).substr(2));
    if (name == "NDEBUG" && !contains(text, "assert")) {
      return contains(text, name);
    }
    return !is_gathered_option(option) &&
           (pastes || contains(text, name) || !can_be_private(option, source));
  };
  // One macro's value may name another.
  std::vector<std::string> carried;
  for (std::size_t known = SIZE_MAX; known != carried.size();) {
    known = carried.size();
    carried.clear();
    std::ranges::copy_if(options, std::back_inserter(carried), matters);
    text += join(carried, " ");
  }
  return carried;
}

}  // namespace hone
