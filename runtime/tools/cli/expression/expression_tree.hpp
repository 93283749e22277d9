#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "hone/parameters.hpp"

namespace hone::cli {

struct ExpressionSource {
  std::string what;  ///< the option
  std::string text;

  /// Throws UsageError about the character at `offset`.
  [[noreturn]] void refuse(std::size_t offset, const std::string& problem) const;
};

enum class Operation : std::uint8_t {
  literal,
  parameter,
  negate,
  logical_not,
  logical_and,
  logical_or,
  chain,  ///< its first operand, then a comparison for each further one
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  ceil_divide,
  remainder,
  power,
  min,
  max,
};

struct ExpressionNode {
  Operation operation = Operation::literal;
  std::size_t offset = 0;
  /// Indices of nodes. A comparison has only its right side: the chain supplies the left.
  std::vector<std::size_t> operands;
  ParameterValue value = 0;  ///< a literal's, or a parameter's name
};

struct ExpressionTree {
  ExpressionSource source;
  std::vector<ExpressionNode> nodes;
  std::size_t root = 0;
  std::vector<std::string> parameters;  ///< those that it uses
};

[[nodiscard]] ExpressionTree parse_expression(ExpressionSource source,
                                              const std::vector<UserParameter>& parameters);

}  // namespace hone::cli
