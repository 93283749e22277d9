#include "tools/cli/expression/evaluator.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "support/text.hpp"

namespace hone::cli::expr {
namespace {

using Kind = Node::Kind;

/// Says what each name stands for.
struct Resolver {
  const Scope& scope;
  std::map<std::size_t, std::string>& used;
  std::vector<std::string> locals;

  void visit(Node& node, bool wants_list = false) {
    if (node.kind == Kind::name) {
      resolve(node, wants_list);
    } else if (node.kind == Kind::comprehension) {
      const std::size_t outer = locals.size();
      for (Node& clause : std::span(node.children).subspan(1)) {
        visit(clause);
        if (clause.kind == Kind::loop) {
          locals.push_back(clause.name);
        }
      }
      visit(node.children.front());
      locals.resize(outer);
    } else {
      const bool is_extreme = node.kind == Kind::call && node.children.size() == 1 &&
                              (node.function->name == "min" || node.function->name == "max");
      for (Node& child : node.children) {
        visit(child, is_extreme);
      }
    }
  }

  void resolve(Node& node, bool wants_list) {
    const auto local = std::find(locals.rbegin(), locals.rend(), node.name);
    const auto variable = std::ranges::find(scope.variables, node.name);
    const auto constant = scope.constants.find(node.name);
    const bool is_constant = constant != scope.constants.end();
    if (local != locals.rend()) {
      node.kind = Kind::local;
      node.slot = locals.rend() - local - 1;
    } else if (variable != scope.variables.end() && !(wants_list && is_constant)) {
      node.kind = Kind::variable;
      node.slot = variable - scope.variables.begin();
      used.emplace(node.slot, node.name);
    } else if (is_constant) {
      node.kind = Kind::constant;
      node.value = constant->second;
    } else {
      throw ExpressionError(node.offset,
                            cat('\'', node.name, "' is an unknown name", scope.advice));
    }
  }
};

struct Evaluator {
  const List& variables;
  Steps& steps;
  bool is_integral;
  List locals;
  std::size_t offset = 0;  ///< of the latest operation, which is the one to blame

  Value value_of(const Node& node) {
    steps.take();
    const std::vector<Node>& parts = node.children;
    // clang-format off
    switch (node.kind) {
      case Kind::variable: return variables.at(node.slot);
      case Kind::local: return locals[node.slot];
      case Kind::list: return make_list(values_of(parts));
      case Kind::arithmetic: return arithmetic(node);
      case Kind::comparison: return comparison(node);
      case Kind::conjunction: return first_that_is(false, parts);
      case Kind::disjunction: return first_that_is(true, parts);
      case Kind::negation: return make_bool(!is_true(operand(parts[0])));
      case Kind::conditional: return value_of(parts[is_true(value_of(parts[1])) ? 0 : 2]);
      case Kind::call: return call(node);
      case Kind::index: return index(parts);
      case Kind::slice: return slice(parts);
      case Kind::comprehension: return comprehension(parts);
      default: return node.value;
    }
    // clang-format on
  }

  /// The value of a node that is not just compared for equality.
  Value operand(const Node& node) {
    Value value = value_of(node);
    check(node, value);
    return value;
  }

  void check(const Node& node, const Value& value) {
    if (is_integral && value.string) {
      offset = node.offset;
      throw FormatError(
          cat("the text ", described(value), " takes only == and !=, and is used as a number"));
    }
  }

  Value apply(Node::Link link, const Value& left, const Value& right) {
    offset = link.offset;
    return operate(link.op, left, right, steps);
  }

  Value call(const Node& node) {
    const List arguments = values_of(node.children);
    offset = node.offset;
    return node.function->call(arguments, steps);
  }

  List values_of(const std::vector<Node>& nodes) {
    List values(nodes.size());
    std::ranges::transform(nodes, values.begin(), [&](auto& node) { return operand(node); });
    return values;
  }

  Value arithmetic(const Node& node) {
    Value total = operand(node.children[0]);
    for (std::size_t i = 0; i < node.operators.size(); ++i) {
      total = apply(node.operators[i], total, operand(node.children[i + 1]));
    }
    return total;
  }

  Value comparison(const Node& node) {
    Value left = value_of(node.children[0]);
    for (std::size_t i = 0; i < node.operators.size(); ++i) {
      Value right = value_of(node.children[i + 1]);
      if (const Operator op = node.operators[i].op;
          op != Operator::equal && op != Operator::unequal) {
        check(node.children[i], left);
        check(node.children[i + 1], right);
      }
      if (!is_true(apply(node.operators[i], left, right))) {
        return make_bool(false);
      }
      left = std::move(right);
    }
    return make_bool(true);
  }

  /// Or else the last.
  Value first_that_is(bool truth, const std::vector<Node>& nodes) {
    for (std::size_t i = 0;; ++i) {
      if (Value value = operand(nodes[i]); is_true(value) == truth || i + 1 == nodes.size()) {
        return is_integral ? make_bool(is_true(value)) : std::move(value);
      }
    }
  }

  Value index(const std::vector<Node>& parts) {
    const auto items = items_of(value_of(parts[0]), steps);
    const std::int64_t at = as_integer(value_of(parts[1]));
    const std::int64_t size = std::ssize(*items);
    if (at < -size || at >= size) {
      throw FormatError(cat("the index ", at, " is outside ", counted(size, "item")));
    }
    return (*items)[at < 0 ? at + size : at];
  }

  Value slice(const std::vector<Node>& parts) {
    const Value whole = value_of(parts[0]);
    const auto items = items_of(whole, steps);
    const std::int64_t size = std::ssize(*items);
    const auto part = [&](std::size_t i, std::int64_t otherwise) {
      const bool is_given = parts[i].kind != Kind::omitted;
      return std::clamp(is_given ? as_integer(value_of(parts[i])) : otherwise, -size - 1, size + 1);
    };
    const std::int64_t step = part(3, 1);
    if (step == 0) {
      throw FormatError("the step of a slice is 0");
    }
    const auto bound = [&](std::int64_t at) {
      const std::int64_t lowest = step < 0 ? -1 : 0;
      return std::clamp(at < 0 ? at + size : at, lowest, lowest + size);
    };
    const std::int64_t start = bound(part(1, step > 0 ? INT64_MIN : INT64_MAX));
    const std::int64_t stop = bound(part(2, step > 0 ? INT64_MAX : INT64_MIN));
    List taken;
    std::string text;
    for (std::int64_t at = start; step > 0 ? at < stop : at > stop; at += step) {
      steps.take();
      taken.push_back((*items)[at]);
      text += whole.string ? *taken.back().string : "";
    }
    return whole.string ? make_string(std::move(text)) : make_list(std::move(taken));
  }

  Value comprehension(const std::vector<Node>& parts) {
    List items;
    collect(parts, 1, items);
    steps.make_room(items.size());
    return make_list(std::move(items));
  }

  void collect(const std::vector<Node>& parts, std::size_t clause, List& items) {
    if (clause == parts.size()) {
      items.push_back(value_of(parts[0]));
    } else if (parts[clause].kind == Kind::loop) {
      const auto range = items_of(value_of(parts[clause].children[0]), steps);
      for (const Value& item : *range) {
        locals.push_back(item);
        collect(parts, clause + 1, items);
        locals.pop_back();
      }
    } else if (is_true(value_of(parts[clause]))) {
      collect(parts, clause + 1, items);
    }
  }
};

}  // namespace

Tree::Tree(Node root, const Scope& scope, const Dialect& dialect)
    : root_(std::move(root)), is_integral_(dialect.is_integral) {
  Resolver{scope, used_}.visit(root_);
}

Value Tree::evaluate(const List& variables, Steps& steps) const {
  Evaluator evaluator{variables, steps, is_integral_};
  try {
    return evaluator.operand(root_);
  } catch (const FormatError& error) {
    throw ExpressionError(evaluator.offset, error.what());
  }
}

}  // namespace hone::cli::expr
