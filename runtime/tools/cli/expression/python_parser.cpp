#include "tools/cli/expression/python_parser.hpp"

#include <array>
#include <optional>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/expression/python_tokens.hpp"

namespace hone::cli::python {
namespace {

using Kind = Node::Kind;

struct Spelling {
  std::string_view text;
  Operator op;
  int rank;  // a higher one binds tighter
};

constexpr int comparison_rank = 0;
constexpr int unary_rank = 7;

// clang-format off
constexpr auto spellings = std::to_array<Spelling>({
    {"==", Operator::equal, 0},  {"!=", Operator::unequal, 0}, {"<", Operator::less, 0},
    {"<=", Operator::at_most, 0}, {">", Operator::greater, 0}, {">=", Operator::at_least, 0},
    {"in", Operator::in, 0}, {"not", Operator::not_in, 0},
    {"|", Operator::bit_or, 1}, {"^", Operator::bit_xor, 2}, {"&", Operator::bit_and, 3},
    {"<<", Operator::shift_left, 4}, {">>", Operator::shift_right, 4},
    {"+", Operator::add, 5}, {"-", Operator::subtract, 5},
    {"*", Operator::multiply, 6}, {"/", Operator::divide, 6}, {"//", Operator::floor_divide, 6},
    {"%", Operator::modulo, 6}});
// clang-format on

template <class... Children>
Node node_of(Kind kind, Children... children) {
  Node node{kind};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

Node binary(Operator op, Node left, Node right) {
  Node node = node_of(Kind::arithmetic, std::move(left), std::move(right));
  node.operators = {op};
  return node;
}

Node only_child_or(Node node) {
  return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node);
}

int deeper(int depth) {
  if (depth == max_depth) {
    throw FormatError(cat("it is nested more than ", max_depth, " deep"));
  }
  return depth + 1;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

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

 private:
  [[nodiscard]] const Token& next() const { return tokens_[at_]; }
  /// The end has no text.
  [[nodiscard]] bool sees(std::string_view symbol) const { return next().text == symbol; }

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
    refuse_at(next().offset, cat("expected ", wanted, ", but found ",
                                 sees("") ? "the end" : cat('\'', next().text, '\''),
                                 sees("&&") || sees("||") ? "; Python has 'and' and 'or'" : ""));
  }

  /// Items up to `close`, or a comprehension. In a group, one item with no comma is just itself.
  Node sequence(std::string_view close, bool is_group, int depth) {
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
    } while (accept(is_or ? "or" : "and"));
    return only_child_or(std::move(node));
  }

  Node negation(int depth) {
    return accept("not") ? node_of(Kind::negation, negation(deeper(depth)))
                         : chain(comparison_rank, depth);
  }

  std::optional<Operator> accept_operator(int rank) {
    for (const Spelling& spelling : spellings) {
      if (spelling.rank == rank && accept(spelling.text)) {
        if (spelling.op == Operator::not_in) {
          expect("in");
        }
        return spelling.op;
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
    while (const auto op = accept_operator(rank)) {
      // Only here does a list do all that a set would.
      const bool is_set = (op == Operator::in || op == Operator::not_in) && accept("{");
      node.operators.push_back(*op);
      node.children.push_back(is_set ? enclosed("}", false, depth) : chain(rank + 1, depth));
    }
    return only_child_or(std::move(node));
  }

  Node unary(int depth) {
    if (accept("~")) {
      return binary(Operator::bit_xor, unary(deeper(depth)), {.value = make_integer(-1)});
    }
    if (const bool is_minus = accept("-"); is_minus || accept("+")) {
      // As (x - 0) * -1, which refuses a list and gives 0.0 its sign.
      Node number = binary(Operator::subtract, unary(deeper(depth)), {.value = make_integer(0)});
      return binary(Operator::multiply, std::move(number),
                    {.value = make_integer(is_minus ? -1 : 1)});
    }
    Node base = atom(depth);
    while (accept("[")) {
      depth = deeper(depth);
      base = subscript(std::move(base), depth);
      expect("]");
    }
    return accept("**") ? binary(Operator::power, std::move(base), unary(deeper(depth)))
                        : std::move(base);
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
      return {.value = token.value};
    }
    return accept("(") ? call(token, depth)
                       : Node{.kind = Kind::name, .name = cat(token.text), .offset = token.offset};
  }

  Node call(const Token& name, int depth) {
    const Function& function = find_function(name.text);
    Node node = enclosed(")", false, depth);
    if (node.kind == Kind::comprehension) {
      node = node_of(Kind::list, std::move(node));
    }
    if (node.children.size() < function.fewest || node.children.size() > function.most) {
      refuse_at(name.offset,
                cat(name.text, " does not take ", counted(node.children.size(), "argument")));
    }
    node.kind = Kind::call;
    node.function = &function;
    return node;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace

Node parse(std::string_view source) { return Parser(source).whole(); }

}  // namespace hone::cli::python
