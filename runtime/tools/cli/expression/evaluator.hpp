#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tools/cli/expression/parser.hpp"

// These throw ExpressionError.
namespace hone::cli::expr {

/// What an expression may name. A name that is in both is the variable, except as the only
/// argument of min or max, where a number would be an error.
struct Scope {
  std::vector<std::string> variables;
  std::map<std::string, Value> constants;
  std::string advice;  ///< ends the message about an unknown name
};

/// An expression whose names are all known. It reaches nothing outside its scope.
class Tree {
 public:
  Tree(Node root, const Scope& scope, const Dialect& dialect);

  /// `variables` are in the scope's order.
  [[nodiscard]] Value evaluate(const List& variables, Steps& steps) const;

  /// The variables that it reads, by their place in the scope.
  [[nodiscard]] const std::map<std::size_t, std::string>& used() const { return used_; }

 private:
  Node root_;
  std::map<std::size_t, std::string> used_;
  bool is_integral_;
};

}  // namespace hone::cli::expr
