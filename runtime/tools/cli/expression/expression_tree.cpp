#include "tools/cli/expression/expression_tree.hpp"

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <utility>

#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/expression/expression.hpp"
#include "tools/cli/expression/expression_tokens.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using enum Operation;
using Spellings = std::initializer_list<std::pair<std::string_view, Operation>>;

/// Recursive descent, from the loosest operator to the tightest. Each rule gives a node's index.
class Parser {
 public:
  Parser(ExpressionTree& tree, const std::vector<UserParameter>& parameters)
      : tree_(tree), parameters_(parameters), tokens_(tokenize(tree.source)) {}

  std::size_t whole() {
    const std::size_t root = disjunction();
    if (next().kind != Token::Kind::end) {
      expected("an operator");
    }
    return root;
  }

 private:
  using Rule = std::size_t (Parser::*)();

  std::size_t disjunction() {
    return leftwards(&Parser::conjunction, {{"||", logical_or}, {"or", logical_or}});
  }

  std::size_t conjunction() {
    return leftwards(&Parser::negation, {{"&&", logical_and}, {"and", logical_and}});
  }

  std::size_t negation() {
    auto node = take({{"not", logical_not}});
    return node ? keep(std::move(*node), {nested(&Parser::negation)}) : comparison();
  }

  std::size_t comparison() {
    const std::size_t offset = next().offset;
    std::vector<std::size_t> links{sum()};
    while (auto node = take({{"==", equal},
                             {"!=", not_equal},
                             {"<", less},
                             {"<=", less_equal},
                             {">", greater},
                             {">=", greater_equal}})) {
      links.push_back(keep(std::move(*node), {sum()}));
    }
    return links.size() == 1 ? links.front() : keep({chain, offset}, links);
  }

  std::size_t sum() { return leftwards(&Parser::product, {{"+", add}, {"-", subtract}}); }

  std::size_t product() {
    return leftwards(&Parser::prefixed,
                     {{"*", multiply}, {"/", divide}, {"//", floor_divide}, {"%", remainder}});
  }

  std::size_t prefixed() {
    if (skip("+")) {
      return nested(&Parser::prefixed);
    }
    if (auto node = take({{"-", negate}, {"!", logical_not}})) {
      return keep(std::move(*node), {nested(&Parser::prefixed)});
    }
    const std::size_t base = primary();
    auto node = take({{"^", power}, {"**", power}});
    return node ? keep(std::move(*node), {base, nested(&Parser::prefixed)}) : base;
  }

  std::size_t primary() {
    if (skip("(")) {
      const std::size_t inner = nested(&Parser::disjunction);
      close();
      return inner;
    }
    const Token token = next();
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) {
      expected("a number, a name or '('");
    }
    ++at_;
    if (token.kind == Token::Kind::number) {
      return constant(token, number(token));
    }
    if (token.kind == Token::Kind::quoted) {
      return constant(token, std::string(token.text.substr(1, token.text.size() - 2)));
    }
    return skip("(") ? call(token) : name(token);
  }

  std::size_t call(const Token& token) {
    const bool divides = token.text == "ceil_div";
    if (!divides && token.text != "min" && token.text != "max") {
      refuse(token, "is no function; there are min, max and ceil_div");
    }
    std::vector<std::size_t> arguments{nested(&Parser::disjunction)};
    while (skip(",")) {
      arguments.push_back(nested(&Parser::disjunction));
    }
    close();
    if (arguments.size() < 2 || (divides && arguments.size() > 2)) {
      refuse(token, divides ? "takes 2 arguments" : "takes 2 or more arguments");
    }
    const Operation extreme = token.text == "min" ? min : max;
    std::size_t left = arguments.front();
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      left = keep({divides ? ceil_divide : extreme, token.offset}, {left, arguments[i]});
    }
    return left;
  }

  std::size_t name(const Token& token) {
    const std::string word(token.text);
    if (std::ranges::count(parameters_, word, &UserParameter::name) != 0) {
      if (std::ranges::count(tree_.parameters, word) == 0) {
        tree_.parameters.push_back(word);
      }
      return keep({.operation = parameter, .offset = token.offset, .value = word}, {});
    }
    const auto has_it = [&](const UserParameter& declared) {
      return std::ranges::count(declared.values, word, &ParameterValue::text) != 0;
    };
    if (word == "true" || word == "false" || std::ranges::any_of(parameters_, has_it)) {
      return constant(token, word);
    }
    std::vector<std::string> names;
    std::ranges::transform(parameters_, std::back_inserter(names), &UserParameter::name);
    refuse(token, "is an unknown name; --param declares " +
                      (names.empty() ? "none" : listed(std::move(names))));
  }

  [[nodiscard]] std::int64_t number(const Token& token) const {
    const std::optional<Number> value = read_integer(token.text);
    if (!value || *value > INT64_MAX) {
      refuse(token, value ? "overflows 64 bits" : "is not an integer");
    }
    return static_cast<std::int64_t>(*value);
  }

  std::size_t leftwards(Rule operand, Spellings spellings) {
    std::size_t left = (this->*operand)();
    while (auto node = take(spellings)) {
      left = keep(std::move(*node), {left, (this->*operand)()});
    }
    return left;
  }

  std::size_t nested(Rule rule) {
    if (++depth_ > max_expression_depth) {
      tree_.source.refuse(next().offset, "this is nested more than " +
                                             std::to_string(max_expression_depth) + " deep");
    }
    const std::size_t node = (this->*rule)();
    --depth_;
    return node;
  }

  std::size_t constant(const Token& token, ParameterValue value) {
    return keep({.operation = literal, .offset = token.offset, .value = std::move(value)}, {});
  }

  std::size_t keep(ExpressionNode node, std::vector<std::size_t> operands) {
    node.operands = std::move(operands);
    tree_.nodes.push_back(std::move(node));
    return tree_.nodes.size() - 1;
  }

  [[nodiscard]] const Token& next() const { return tokens_[at_]; }

  bool skip(std::string_view symbol) {
    const bool found = next().kind == Token::Kind::symbol && next().text == symbol;
    at_ += found ? 1 : 0;
    return found;
  }

  std::optional<ExpressionNode> take(Spellings spellings) {
    const std::size_t offset = next().offset;
    for (const auto& [symbol, operation] : spellings) {
      if (skip(symbol)) {
        return ExpressionNode{operation, offset};
      }
    }
    return std::nullopt;
  }

  void close() {
    if (!skip(")")) {
      expected("')'");
    }
  }

  [[noreturn]] void expected(const std::string& wanted) const {
    const std::string found =
        next().kind == Token::Kind::end ? "the end" : "'" + std::string(next().text) + "'";
    tree_.source.refuse(next().offset, "expected " + wanted + ", but found " + found);
  }

  [[noreturn]] void refuse(const Token& token, const std::string& problem) const {
    tree_.source.refuse(token.offset, "'" + std::string(token.text) + "' " + problem);
  }

  ExpressionTree& tree_;
  const std::vector<UserParameter>& parameters_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

void ExpressionSource::refuse(std::size_t offset, const std::string& problem) const {
  throw UsageError(what + ", column " + std::to_string(offset + 1) + ": " + problem + "\n  " +
                   text + "\n  " + std::string(offset, ' ') + '^');
}

ExpressionTree parse_expression(ExpressionSource source,
                                const std::vector<UserParameter>& parameters) {
  if (source.text.size() > max_expression_length) {
    throw UsageError(source.what + " takes an expression of at most " +
                     counted(max_expression_length, "character") + ", not " +
                     std::to_string(source.text.size()));
  }
  ExpressionTree tree{std::move(source)};
  tree.root = Parser(tree, parameters).whole();
  return tree;
}

}  // namespace hone::cli
