#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/cli/expression/evaluator.hpp"

namespace hone::cli::expr {

/// A Python expression, which hone evaluates itself: it reaches nothing outside its scope.
class PythonExpression {
 public:
  /// `origin` starts every message. Throws FormatError, also for an unknown name.
  PythonExpression(std::string origin, const std::string& text, const Scope& scope = {});

  /// `variables` are in the scope's order. Throws FormatError, which gives their values.
  [[nodiscard]] Value evaluate(const List& variables = {}) const;
  [[nodiscard]] Value evaluate(const List& variables, Steps& steps) const;

  /// As int() of the value, which must be `least` or more.
  [[nodiscard]] std::int64_t count(const List& variables, std::int64_t least) const;

  /// The variables that it reads.
  [[nodiscard]] std::set<std::size_t> uses() const;

 private:
  [[noreturn]] void refuse(const std::string& problem, const List& variables) const;

  std::string origin_;
  std::shared_ptr<const Tree> tree_;
};

/// The entries of a dictionary whose keys are strings, as written. Throws ExpressionError.
[[nodiscard]] std::vector<std::pair<std::string, Value>> read_dictionary(std::string_view text);

}  // namespace hone::cli::expr
