#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/cli/expression/functions.hpp"
#include "tools/cli/expression/operators.hpp"

namespace hone::cli::expr {

inline constexpr int comparison_rank = 0;
inline constexpr int unary_rank = 7;
inline constexpr int power_rank = 8;

struct Spelling {
  std::string_view text;
  Operator op;
  int rank;  ///< a higher one binds tighter
};

/// There is one grammar, Python's. A dialect says which of its words there are, and what they mean.
struct Dialect {
  std::span<const Spelling> operators;
  /// Its other keywords and punctuation. What is not here cannot be written.
  std::span<const std::string_view> symbols;
  std::span<const Function> functions;
  /// These throw FormatError.
  Value (*number)(std::string_view word);
  Value (*quoted)(std::string text);
  /// There are no lists, `and` and `or` give 1 or 0, and text takes only == and !=.
  bool is_integral;
};

/// For T1 problems and the headers of .npy files.
[[nodiscard]] const Dialect& python_dialect();

/// For options, where 2^20 is a power and 7/2 is 3.
[[nodiscard]] const Dialect& option_dialect();

}  // namespace hone::cli::expr
