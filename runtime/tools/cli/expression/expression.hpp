#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hone/parameters.hpp"

namespace hone::cli {

inline constexpr std::size_t max_expression_length = 4096;
/// Of parentheses, calls, prefixes and powers within one another.
inline constexpr int max_expression_depth = 32;

struct ExpressionTree;

/// Arithmetic on 64-bit integers over the user's parameters, as docs/cli.md describes it. Each
/// failure is a UsageError that gives `what`, the text and the column.
class Expression {
 public:
  Expression(std::string what, std::string text, const std::vector<UserParameter>& parameters);

  /// A comparison gives 1 or 0.
  [[nodiscard]] std::int64_t evaluate(const ParameterValues& values) const;

  [[nodiscard]] bool uses_parameters() const;
  [[nodiscard]] const std::string& text() const;

  /// " with TILE=8 and N=2", for those that it uses; empty if none.
  [[nodiscard]] std::string circumstances(const ParameterValues& values) const;

 private:
  std::shared_ptr<const ExpressionTree> tree_;
};

}  // namespace hone::cli
