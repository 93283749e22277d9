#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tools/cli/expression/expression_tree.hpp"

namespace hone::cli {

struct Token {
  enum class Kind : std::uint8_t { number, name, quoted, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< in the source, with any quotes
  std::size_t offset = 0;
};

/// The last is of the kind `end`. Throws UsageError.
[[nodiscard]] std::vector<Token> tokenize(const ExpressionSource& source);

}  // namespace hone::cli
