#include "tools/cli/expression/python_expression.hpp"

#include <utility>

#include "support/text.hpp"

namespace hone::cli::expr {

PythonExpression::PythonExpression(std::string origin, const std::string& text, const Scope& scope)
    : origin_(std::move(origin)) {
  try {
    tree_ = std::make_shared<const Tree>(parse(text, python_dialect()), scope, python_dialect());
  } catch (const ExpressionError& error) {
    throw FormatError(cat(origin_, ": column ", error.offset() + 1, ": ", error.what()));
  }
}

Value PythonExpression::evaluate(const List& variables) const {
  Steps steps;
  return evaluate(variables, steps);
}

Value PythonExpression::evaluate(const List& variables, Steps& steps) const {
  try {
    return tree_->evaluate(variables, steps);
  } catch (const ExpressionError& error) {
    refuse(error.what(), variables);
  }
}

std::int64_t PythonExpression::count(const List& variables, std::int64_t least) const {
  const Value value = evaluate(variables);
  const double size = value.is_number() ? as_real(value) : -1;
  if (size >= static_cast<double>(least) && size < 0x1p62) {
    return truncated(value);
  }
  refuse(cat("it must be a number from ", least, " to 2^62, but is ", described(value)), variables);
}

std::set<std::size_t> PythonExpression::uses() const {
  std::set<std::size_t> slots;
  for (const auto& [slot, variable] : tree_->used()) {
    slots.insert(slot);
  }
  return slots;
}

void PythonExpression::refuse(const std::string& problem, const List& variables) const {
  std::string values;
  for (const auto& [slot, variable] : tree_->used()) {
    values += cat(values.empty() ? " with " : " ", variable, '=', described(variables.at(slot)));
  }
  throw FormatError(cat(origin_, ": ", problem, values));
}

std::vector<std::pair<std::string, Value>> read_dictionary(std::string_view text) {
  std::vector<std::pair<std::string, Value>> entries;
  Steps steps;
  for (auto& [key, node] : parse_dictionary(text)) {
    entries.emplace_back(key, Tree(std::move(node), {}, python_dialect()).evaluate({}, steps));
  }
  return entries;
}

}  // namespace hone::cli::expr
