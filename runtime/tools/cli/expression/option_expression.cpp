#include "tools/cli/expression/option_expression.hpp"

#include <utility>

#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

expr::Scope scope_of(const std::vector<UserParameter>& parameters) {
  expr::Scope scope{
      .constants = {{"true", expr::make_bool(true)}, {"false", expr::make_bool(false)}}};
  for (const UserParameter& parameter : parameters) {
    scope.variables.push_back(parameter.name);
    for (const ParameterValue& value : parameter.values) {
      if (!value.is_integer()) {  // it may be written without quotes
        scope.constants.emplace(value.text(), expr::make_string(value.text()));
      }
    }
  }
  scope.advice = "; --param declares " + (parameters.empty() ? "none" : listed(scope.variables));
  return scope;
}

}  // namespace

OptionExpression::OptionExpression(std::string option, std::string text,
                                   const std::vector<UserParameter>& parameters)
    : option_(std::move(option)), text_(std::move(text)) {
  if (text_.size() > max_expression_length) {
    throw UsageError(cat(option_, " takes an expression of at most ",
                         counted(max_expression_length, "character"), ", not ", text_.size()));
  }
  try {
    const expr::Dialect& dialect = expr::option_dialect();
    tree_ = std::make_shared<const expr::Tree>(expr::parse(text_, dialect), scope_of(parameters),
                                               dialect);
  } catch (const expr::ExpressionError& error) {
    refuse(error.offset(), error.what());
  }
}

std::int64_t OptionExpression::evaluate(const ParameterValues& values) const {
  expr::List variables;
  for (const auto& [slot, name] : tree_->used()) {
    const ParameterValue& value = values.at(name);
    variables.resize(slot);
    variables.push_back(value.is_integer() ? expr::make_integer(value.integer())
                                           : expr::make_string(value.text()));
  }
  try {
    expr::Steps steps;
    return tree_->evaluate(variables, steps).integer;
  } catch (const expr::ExpressionError& error) {
    refuse(error.offset(), error.what() + circumstances(values));
  }
}

bool OptionExpression::uses_parameters() const { return !tree_->used().empty(); }

std::string OptionExpression::circumstances(const ParameterValues& values) const {
  std::vector<std::string> settings;
  settings.reserve(tree_->used().size());
  for (const auto& [slot, name] : tree_->used()) {
    settings.push_back(cat(name, '=', values.at(name).text()));
  }
  return settings.empty() ? "" : " with " + listed(std::move(settings));
}

void OptionExpression::refuse(std::size_t offset, const std::string& problem) const {
  throw UsageError(cat(option_, ", column ", offset + 1, ": ", problem, "\n  ", text_, "\n  ",
                       std::string(offset, ' '), '^'));
}

}  // namespace hone::cli
