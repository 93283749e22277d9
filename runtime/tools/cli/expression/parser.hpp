#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/cli/expression/tokens.hpp"

namespace hone::cli::expr {

/// Operators of one rank share a node, so that a tree is only as deep as its text is nested.
struct Node {
  enum class Kind : std::uint8_t {
    constant,
    name,      ///< until it is known to be a constant or one of the next two
    variable,  ///< of the caller's
    local,     ///< of a comprehension
    list,
    arithmetic,  ///< from the left, with `operators` between the children
    comparison,  ///< likewise
    conjunction,
    disjunction,
    negation,
    conditional,  ///< value, condition, other value
    call,
    index,          ///< sequence, position
    slice,          ///< sequence, start, stop, step
    omitted,        ///< a part of a slice
    comprehension,  ///< the element, and then loops and conditions
    loop,           ///< `name` takes each item of the child
  };

  struct Link {
    Operator op;
    std::size_t offset;
  };

  Kind kind = Kind::constant;
  std::vector<Node> children;
  std::vector<Link> operators;
  Value value;
  std::string name;
  std::size_t offset = 0;  ///< of a name, a literal or a call
  std::size_t slot = 0;    ///< of a variable or a local
  const Function* function = nullptr;
};

/// These throw ExpressionError.
[[nodiscard]] Node parse(std::string_view source, const Dialect& dialect);
/// Python's {'key': value, ...}, which is no part of an expression.
[[nodiscard]] std::vector<std::pair<std::string, Node>> parse_dictionary(std::string_view source);

}  // namespace hone::cli::expr
