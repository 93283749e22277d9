#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/expression/dialect.hpp"

namespace hone::cli::expr {

/// A problem at one character of an expression. Its message does not say which.
class ExpressionError : public FormatError {
 public:
  ExpressionError(std::size_t offset, const std::string& problem)
      : FormatError(problem), offset_(offset) {}

  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

struct Token {
  /// Keywords are symbols, and a name may have dots, as math.ceil does.
  enum class Kind : std::uint8_t { literal, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< in the source
  Value value;            ///< of a literal
  std::size_t offset = 0;
};

/// The last is of the kind `end`. Throws ExpressionError.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source, const Dialect& dialect);

}  // namespace hone::cli::expr
