#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hone::ptx {

/// An instruction's operand, a directive's argument or a variable's initial value.
struct Operand {
  enum class Kind : std::uint8_t {
    name,        ///< `%r1`, `%tid.x`, a variable, a label
    number,      ///< as it is spelt, with its sign
    string,      ///< with its quotes
    symbol,      ///< an operator, within an expression
    expression,  ///< terms and operators in their order: `%rd1+8`, `!%p1`, `generic(table)`
    words,       ///< with spaces between, as `.loc` and `.file` have them
    address,     ///< `[a, b]`; its text is what follows the bracket, as in `[a].unified`
    vector,      ///< `{a, b}`
    list,        ///< `(a, b)`
  };

  Kind kind = Kind::name;
  std::string text;
  std::vector<Operand> parts;

  [[nodiscard]] static Operand number(std::int64_t value) {
    return {Kind::number, std::to_string(value)};
  }

  [[nodiscard]] bool is_address() const { return kind == Kind::address; }
  /// Its registers and symbols, with "%tid" for "%tid.x".
  [[nodiscard]] std::vector<std::string_view> names() const;
  /// The bits of an integer literal, in any of PTX's spellings.
  [[nodiscard]] std::optional<std::int64_t> integer() const;

  friend bool operator==(const Operand&, const Operand&) = default;
};

}  // namespace hone::ptx
