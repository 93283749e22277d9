#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tools/cli/expression/python_value.hpp"

namespace hone::cli::python {

struct Node;

/// What an expression may name. A name that is in both is the variable, except as the only
/// argument of min or max, where a number would be an error.
struct Scope {
  std::vector<std::string> variables;
  std::map<std::string, Value> constants;
};

/// A Python expression, which hone evaluates itself: it reaches nothing outside its scope.
class Expression {
 public:
  /// `origin` starts every message. Throws FormatError, also for an unknown name.
  Expression(std::string origin, const std::string& text, const Scope& scope = {});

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
  std::map<std::size_t, std::string> used_;
  std::shared_ptr<const Node> root_;
};

}  // namespace hone::cli::python
