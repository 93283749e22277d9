#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace hone::cli::reporting {

/// Valid UTF-8 in which all is visible. A control character other than a tab or newline becomes its
/// picture, and a stray byte or a mark that reorders text becomes U+FFFD.
[[nodiscard]] std::string readable(std::string_view text);

/// Markup. It can be made only of literals and of escaped text, so that no input can add to it.
class Html {
 public:
  /// A literal, in which each "{}" stands for a value. Attributes must be in quotes.
  struct Pattern {
    consteval Pattern(const char* literal)  // NOLINT(google-explicit-constructor)
        : text(literal) {}
    std::string_view text;
  };

  Html() = default;
  explicit Html(std::string_view text);
  explicit Html(std::integral auto number) : markup_(std::to_string(number)) {}

  /// Each value is Html, text or an integer.
  template <class... Values>
  Html& add(Pattern pattern, const Values&... values) {
    fill(pattern, {Html(values)...});
    return *this;
  }

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

 private:
  void fill(Pattern pattern, std::initializer_list<Html> values);

  std::string markup_;
};

template <class... Values>
[[nodiscard]] Html html(Html::Pattern pattern, const Values&... values) {
  Html result;
  result.add(pattern, values...);
  return result;
}

}  // namespace hone::cli::reporting
