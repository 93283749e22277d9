#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hone::standard {

/// Of a list with a space or a newline between them.
[[nodiscard]] std::vector<std::string_view> names_in(std::string_view list);

/// Empty unless the text starts with one.
[[nodiscard]] std::string_view first_word(std::string_view text);

/// What the user's files say, whether or not the preprocessor would keep it.
struct Mentions {
  using Names = std::set<std::string, std::less<>>;

  Names words;
  Names in_std;    ///< after std::, but not cuda::std::
  Names defined;   ///< by #define, typedef or an alias
  Names assigned;  ///< before an =, outside directives
  Names tested;    ///< in the condition of an #if or its kin
  Names headers;
  bool opens_std = false;
  bool pastes = false;
  bool may_raise_to_int = false;

  /// Takes a text with no comments.
  void read(std::string_view clean);

  /// Whether it may use std's `name`, which one of `homes` declares.
  [[nodiscard]] bool uses(std::string_view name, std::string_view homes) const;

  /// Whether it makes the name an enumerator or the like and then a macro, as a stand-in for a C
  /// header does. No #if asks about it, so nothing can silently miss the system's macro.
  [[nodiscard]] bool takes_over(std::string_view macro) const;

 private:
  void read_words(std::string_view line);
  [[nodiscard]] bool includes_any(std::string_view list) const;
};

}  // namespace hone::standard
