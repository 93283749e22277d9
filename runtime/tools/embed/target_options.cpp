#include "tools/embed/target_options.hpp"

#include <algorithm>
#include <array>

#include "compile/unit.hpp"
#include "source/lexing.hpp"
#include "source/std_headers/mentions.hpp"
#include "support/text.hpp"

namespace hone {

std::vector<std::string> options_among(const std::vector<std::string>& words) {
  constexpr std::array maths{"ftz", "prec-div", "prec-sqrt", "fmad"};
  std::vector<std::string> options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto next = [&] { return i + 1 < words.size() ? words[++i] : ""; };
    const std::string body = word.substr(std::min(word.find_first_not_of('-'), word.size()));
    const std::string name = body.substr(0, body.find('='));
    if (word.starts_with("-I") || word.starts_with("-D") || word.starts_with("-U")) {
      options.push_back(word.size() > 2 ? word : word + next());
    } else if (body == "use_fast_math") {
      options.emplace_back("--use_fast_math");
    } else if (std::ranges::count(maths, name) != 0) {
      options.push_back(cat('-', body, body == name ? '=' + next() : ""));
    }
  }
  return options;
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
    return !option.starts_with("-I") &&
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
