#include "tools/cli/expression/parser.hpp"

#include <optional>
#include <utility>

#include "tools/cli/text.hpp"

namespace hone::cli::expr {
namespace {

using Kind = Node::Kind;

template <class... Children>
Node node_of(Kind kind, Children... children) {
  Node node{kind};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

Node binary(Node::Link link, Node left, Node right) {
  Node node = node_of(Kind::arithmetic, std::move(left), std::move(right));
  node.operators = {link};
  return node;
}

Node only_child_or(Node node) {
  return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node);
}

std::string arity_of(const Function& function) {
  if (function.fewest == function.most) {
    return counted(function.most, "argument");
  }
  return cat(function.fewest, function.most == max_items ? " or more" : cat(" to ", function.most),
             " arguments");
}

class Parser {
 public:
  Parser(std::string_view source, const Dialect& dialect)
      : dialect_(dialect), tokens_(tokenize(source, dialect)) {}

  Node whole() {
    if (tokens_.size() == 1) {
      refuse("a value");
    }
    Node node = sequence("", true, 0);
    if (next().kind != Token::Kind::end) {
      refuse("an operator");
    }
    return node;
  }

  std::vector<std::pair<std::string, Node>> dictionary() {
    std::vector<std::pair<std::string, Node>> entries;
    expect("{");
    while (!sees("}")) {
      if (!next().value.string) {
        refuse("a string");
      }
      const std::string key = *tokens_[at_++].value.string;
      expect(":");
      entries.emplace_back(key, expression(1));
      if (!accept(",")) {
        break;
      }
    }
    expect("}");
    if (next().kind != Token::Kind::end) {
      refuse("the end");
    }
    return entries;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[at_]; }
  /// The end has no text. One dialect's keyword may be a name in the other.
  [[nodiscard]] bool sees(std::string_view symbol) const {
    return next().text == symbol && next().kind != Token::Kind::name;
  }

  bool accept(std::string_view symbol) {
    const bool found = sees(symbol);
    at_ += found ? 1 : 0;
    return found;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      refuse(cat('\'', symbol, '\''));
    }
  }

  [[noreturn]] void refuse(const std::string& wanted) const {
    throw ExpressionError(next().offset, cat("expected ", wanted, ", but found ",
                                             sees("") ? "the end" : cat('\'', next().text, '\'')));
  }

  [[nodiscard]] int deeper(int depth) const {
    if (depth == max_depth) {
      throw ExpressionError(next().offset, cat("it is nested more than ", max_depth, " deep"));
    }
    return depth + 1;
  }

  /// Items up to `close`, or a comprehension. In a group, one item with no comma is just itself.
  Node sequence(std::string_view close, bool is_group, int depth) {
    if (is_group && dialect_.is_integral) {
      return expression(depth);
    }
    Node list{Kind::list};
    while (!sees(close)) {
      list.children.push_back(expression(depth));
      if (list.children.size() == 1 && sees("for") && !close.empty()) {
        return comprehension(std::move(list.children.front()), depth);
      }
      if (!accept(",")) {
        return is_group ? only_child_or(std::move(list)) : std::move(list);
      }
    }
    return list;
  }

  Node enclosed(std::string_view close, bool is_group, int depth) {
    Node node = sequence(close, is_group, deeper(depth));
    expect(close);
    return node;
  }

  Node comprehension(Node element, int depth) {
    Node node = node_of(Kind::comprehension, std::move(element));
    while (sees("for") || sees("if")) {
      depth = deeper(depth);
      if (accept("if")) {
        node.children.push_back(logic(Kind::disjunction, depth));
        continue;
      }
      expect("for");
      if (next().kind != Token::Kind::name) {
        refuse("a name");
      }
      const std::string_view name = tokens_[at_++].text;
      expect("in");
      node.children.push_back(node_of(Kind::loop, logic(Kind::disjunction, depth)));
      node.children.back().name = name;
    }
    return node;
  }

  Node expression(int depth) {
    Node value = logic(Kind::disjunction, depth);
    if (!accept("if")) {
      return value;
    }
    Node condition = logic(Kind::disjunction, depth);
    expect("else");
    return node_of(Kind::conditional, std::move(value), std::move(condition),
                   expression(deeper(depth)));
  }

  Node logic(Kind kind, int depth) {
    const bool is_or = kind == Kind::disjunction;
    Node node{kind};
    do {
      node.children.push_back(is_or ? logic(Kind::conjunction, depth) : negation(depth));
    } while (accept(is_or ? "or" : "and") || accept(is_or ? "||" : "&&"));
    return only_child_or(std::move(node));
  }

  Node negation(int depth) {
    return accept("not") ? node_of(Kind::negation, negation(deeper(depth)))
                         : chain(comparison_rank, depth);
  }

  std::optional<Node::Link> accept_operator(int rank) {
    const std::size_t offset = next().offset;
    for (const Spelling& spelling : dialect_.operators) {
      if (spelling.rank == rank && accept(spelling.text)) {
        if (spelling.op == Operator::not_in) {
          expect("in");
        }
        return Node::Link{spelling.op, offset};
      }
    }
    return std::nullopt;
  }

  Node chain(int rank, int depth) {
    if (rank == unary_rank) {
      return unary(depth);
    }
    Node node = node_of(rank == comparison_rank ? Kind::comparison : Kind::arithmetic,
                        chain(rank + 1, depth));
    while (const auto link = accept_operator(rank)) {
      // Only here does a list do all that a set would.
      const bool is_set = (link->op == Operator::in || link->op == Operator::not_in) && accept("{");
      node.operators.push_back(*link);
      node.children.push_back(is_set ? enclosed("}", false, depth) : chain(rank + 1, depth));
    }
    return only_child_or(std::move(node));
  }

  Node unary(int depth) {
    const std::size_t offset = next().offset;
    if (accept("!")) {
      return node_of(Kind::negation, unary(deeper(depth)));
    }
    if (accept("~")) {
      return binary({Operator::bit_xor, offset}, unary(deeper(depth)), {.value = make_integer(-1)});
    }
    if (const bool is_minus = accept("-"); is_minus || accept("+")) {
      // As (x - 0) * -1, which refuses a list and gives 0.0 its sign.
      Node number =
          binary({Operator::subtract, offset}, unary(deeper(depth)), {.value = make_integer(0)});
      return binary({Operator::multiply, offset}, std::move(number),
                    {.value = make_integer(is_minus ? -1 : 1)});
    }
    Node base = atom(depth);
    while (accept("[")) {
      depth = deeper(depth);
      base = subscript(std::move(base), depth);
      expect("]");
    }
    const auto link = accept_operator(power_rank);
    return link ? binary(*link, std::move(base), unary(deeper(depth))) : std::move(base);
  }

  Node subscript(Node base, int depth) {
    const auto part = [&] {
      return sees(":") || sees("]") ? Node{Kind::omitted} : expression(depth);
    };
    Node start = sees(":") ? part() : expression(depth);
    if (!accept(":")) {
      return node_of(Kind::index, std::move(base), std::move(start));
    }
    Node stop = part();
    Node step = accept(":") ? part() : Node{Kind::omitted};
    return node_of(Kind::slice, std::move(base), std::move(start), std::move(stop),
                   std::move(step));
  }

  Node atom(int depth) {
    if (const bool is_group = accept("("); is_group || accept("[")) {
      return enclosed(is_group ? ")" : "]", is_group, depth);
    }
    if (next().kind != Token::Kind::literal && next().kind != Token::Kind::name) {
      refuse("a value");
    }
    const Token& token = tokens_[at_++];
    if (token.kind == Token::Kind::literal) {
      return {.value = token.value, .offset = token.offset};
    }
    return accept("(") ? call(token, depth)
                       : Node{.kind = Kind::name, .name = cat(token.text), .offset = token.offset};
  }

  [[nodiscard]] const Function& function_called(const Token& name) const {
    std::vector<std::string> names;
    for (const Function& function : dialect_.functions) {
      if (function.name == name.text) {
        return function;
      }
      names.emplace_back(function.name);
    }
    throw ExpressionError(name.offset,
                          cat("there is no function '", name.text, "'; hone has ", listed(names)));
  }

  Node call(const Token& name, int depth) {
    const Function& function = function_called(name);
    Node node = enclosed(")", false, depth);
    if (node.kind == Kind::comprehension) {
      node = node_of(Kind::list, std::move(node));
    }
    if (node.children.size() < function.fewest || node.children.size() > function.most) {
      throw ExpressionError(name.offset, cat(name.text, " takes ", arity_of(function), ", not ",
                                             node.children.size()));
    }
    node.kind = Kind::call;
    node.offset = name.offset;
    node.function = &function;
    return node;
  }

  const Dialect& dialect_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace

Node parse(std::string_view source, const Dialect& dialect) {
  return Parser(source, dialect).whole();
}

std::vector<std::pair<std::string, Node>> parse_dictionary(std::string_view source) {
  return Parser(source, python_dialect()).dictionary();
}

}  // namespace hone::cli::expr
