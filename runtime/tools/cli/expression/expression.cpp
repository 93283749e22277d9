#include "tools/cli/expression/expression.hpp"

#include <algorithm>
#include <utility>

#include "tools/cli/expression/expression_tree.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

using enum Operation;

std::string circumstances_of(const ExpressionTree& tree, const ParameterValues& values) {
  std::vector<std::string> settings;
  settings.reserve(tree.parameters.size());
  for (const std::string& name : tree.parameters) {
    settings.push_back(name + '=' + values.at(name).text());
  }
  return settings.empty() ? "" : " with " + listed(std::move(settings));
}

class Evaluation {
 public:
  Evaluation(const ExpressionTree& tree, const ParameterValues& values)
      : tree_(tree), values_(values) {}

  [[nodiscard]] std::int64_t integer(std::size_t index) const {
    const ExpressionNode& node = tree_.nodes[index];
    if (const ParameterValue* value = leaf(node)) {
      return as_integer(node, *value);
    }
    if (node.operation == chain) {
      return holds(node) ? 1 : 0;
    }
    const std::int64_t left = integer(node.operands.front());
    switch (node.operation) {
      case negate:
        return combine(node, subtract, 0, left);
      case logical_not:
        return left == 0 ? 1 : 0;
      case logical_and:
        return left != 0 && integer(node.operands.back()) != 0 ? 1 : 0;
      case logical_or:
        return left != 0 || integer(node.operands.back()) != 0 ? 1 : 0;
      default:
        return combine(node, node.operation, left, integer(node.operands.back()));
    }
  }

 private:
  [[nodiscard]] const ParameterValue* leaf(const ExpressionNode& node) const {
    if (node.operation == parameter) {
      return &values_.at(node.value.text());
    }
    return node.operation == literal ? &node.value : nullptr;
  }

  [[nodiscard]] ParameterValue any(std::size_t index) const {
    const ParameterValue* value = leaf(tree_.nodes[index]);
    return value != nullptr ? *value : ParameterValue(integer(index));
  }

  [[nodiscard]] std::int64_t as_integer(const ExpressionNode& node,
                                        const ParameterValue& value) const {
    if (!value.is_integer()) {
      refuse(node, "the text '" + value.text() + "' takes only == and !=, and is used as a number");
    }
    return value.integer();
  }

  [[nodiscard]] bool holds(const ExpressionNode& node) const {
    ParameterValue left = any(node.operands.front());
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      const ExpressionNode& link = tree_.nodes[node.operands[i]];
      ParameterValue right = any(link.operands.front());
      if (!compare(link, left, right)) {
        return false;
      }
      left = std::move(right);
    }
    return true;
  }

  [[nodiscard]] bool compare(const ExpressionNode& link, const ParameterValue& left,
                             const ParameterValue& right) const {
    if (link.operation == equal || link.operation == not_equal) {
      const bool same = left.is_integer() && right.is_integer() ? left.integer() == right.integer()
                                                                : left.text() == right.text();
      return same == (link.operation == equal);
    }
    const std::int64_t a = as_integer(link, left);
    const std::int64_t b = as_integer(link, right);
    if (a == b) {
      return link.operation == less_equal || link.operation == greater_equal;
    }
    return (a < b) == (link.operation == less || link.operation == less_equal);
  }

  [[nodiscard]] std::int64_t combine(const ExpressionNode& node, Operation operation,
                                     std::int64_t a, std::int64_t b) const {
    std::int64_t result = 0;
    bool overflows = false;
    switch (operation) {
      case min:
        return std::min(a, b);
      case max:
        return std::max(a, b);
      case power:
        return raise(node, a, b);
      case add:
        overflows = __builtin_add_overflow(a, b, &result);
        break;
      case subtract:
        overflows = __builtin_sub_overflow(a, b, &result);
        break;
      case multiply:
        overflows = __builtin_mul_overflow(a, b, &result);
        break;
      default:
        return division(node, a, b);
    }
    if (overflows) {
      refuse(node, "the result overflows 64 bits");
    }
    return result;
  }

  [[nodiscard]] std::int64_t division(const ExpressionNode& node, std::int64_t a,
                                      std::int64_t b) const {
    if (b == 0) {
      refuse(node, "division by zero");
    }
    // The lowest integer over -1 traps, even for the remainder.
    if (b == -1) {
      return node.operation == remainder ? 0 : combine(node, subtract, 0, a);
    }
    if (node.operation == remainder) {
      return a % b;
    }
    if (node.operation == divide || a % b == 0) {
      return a / b;
    }
    const std::int64_t below = (a < 0) == (b < 0) ? a / b : a / b - 1;
    return node.operation == floor_divide ? below : below + 1;
  }

  [[nodiscard]] std::int64_t raise(const ExpressionNode& node, std::int64_t base,
                                   std::int64_t exponent) const {
    if (exponent < 0) {
      refuse(node, "the exponent is negative");
    }
    std::int64_t result = 1;
    for (; exponent > 0; exponent /= 2) {
      result = exponent % 2 == 1 ? combine(node, multiply, result, base) : result;
      base = exponent > 1 ? combine(node, multiply, base, base) : base;
    }
    return result;
  }

  [[noreturn]] void refuse(const ExpressionNode& node, const std::string& problem) const {
    tree_.source.refuse(node.offset, problem + circumstances_of(tree_, values_));
  }

  const ExpressionTree& tree_;
  const ParameterValues& values_;
};

}  // namespace

Expression::Expression(std::string what, std::string text,
                       const std::vector<UserParameter>& parameters)
    : tree_(std::make_shared<const ExpressionTree>(
          parse_expression({std::move(what), std::move(text)}, parameters))) {}

std::int64_t Expression::evaluate(const ParameterValues& values) const {
  return Evaluation(*tree_, values).integer(tree_->root);
}

bool Expression::uses_parameters() const { return !tree_->parameters.empty(); }

const std::string& Expression::text() const { return tree_->source.text; }

std::string Expression::circumstances(const ParameterValues& values) const {
  return circumstances_of(*tree_, values);
}

}  // namespace hone::cli
