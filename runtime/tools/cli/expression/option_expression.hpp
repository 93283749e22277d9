#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hone/parameters.hpp"
#include "tools/cli/expression/evaluator.hpp"

namespace hone::cli {

inline constexpr std::size_t max_expression_length = 4096;

/// Arithmetic on 64-bit integers over the user's parameters, as docs/cli.md describes it. Each
/// failure is a UsageError that gives the option, the text and the column.
class OptionExpression {
 public:
  OptionExpression(std::string option, std::string text,
                   const std::vector<UserParameter>& parameters);

  /// A comparison gives 1 or 0.
  [[nodiscard]] std::int64_t evaluate(const ParameterValues& values) const;

  [[nodiscard]] bool uses_parameters() const;
  [[nodiscard]] const std::string& text() const { return text_; }

  /// " with TILE=8 and N=2", for those that it uses; empty if none.
  [[nodiscard]] std::string circumstances(const ParameterValues& values) const;

 private:
  [[noreturn]] void refuse(std::size_t offset, const std::string& problem) const;

  std::string option_;
  std::string text_;
  std::shared_ptr<const expr::Tree> tree_;
};

}  // namespace hone::cli
