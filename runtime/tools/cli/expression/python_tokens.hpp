#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/expression/python_value.hpp"

namespace hone::cli::python {

struct Token {
  /// Keywords are symbols, and a name may have dots, as math.ceil does.
  enum class Kind : std::uint8_t { literal, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< in the source
  std::size_t offset = 0;
  Value value;  ///< of a literal
};

/// The last is of the kind `end`.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);

[[noreturn]] void refuse_at(std::size_t offset, const std::string& problem);

}  // namespace hone::cli::python
