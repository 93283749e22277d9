#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hone/shape.hpp"
#include "ptx/meaning.hpp"
#include "ptx/operand.hpp"

// All of a PTX file but its comments and layout, as values that a pass may edit.
namespace hone::ptx {

/// Such as `.target sm_90`, `.loc 1 7 3` or `.maxntid 256, 1, 1`; in a declaration, `.align 4`.
struct Directive {
  std::string name;  ///< with its dot
  std::vector<Operand> arguments;
  bool has_semicolon = false;

  friend bool operator==(const Directive&, const Directive&) = default;
};

/// Null if there is none of that name.
[[nodiscard]] const Directive* find_directive(const std::vector<Directive>& directives,
                                              std::string_view name);

/// Of one variable, register or parameter. `.reg .b32 a, b;` makes two.
struct Declaration {
  std::vector<Directive> qualifiers;  ///< its linkage, state space, alignment and type
  std::string name;
  std::optional<std::int64_t> count;  ///< 9 for `%r<9>`
  std::vector<Operand> dimensions;    ///< each with its brackets, which may be empty
  std::optional<Operand> initializer;

  [[nodiscard]] bool has(std::string_view qualifier) const {
    return find_directive(qualifiers, qualifier) != nullptr;
  }
  /// In bytes; 0 where the declaration does not say.
  [[nodiscard]] std::uint64_t size() const;

  friend bool operator==(const Declaration&, const Declaration&) = default;
};

/// What stands before a function's body, declares one that has none here, or is a
/// `.callprototype`.
struct Prototype {
  std::vector<Directive> qualifiers;
  std::vector<Declaration> results;
  std::string name;
  std::vector<Declaration> parameters;
  std::vector<Directive> directives;

  [[nodiscard]] bool is_kernel() const { return find_directive(qualifiers, ".entry") != nullptr; }
  [[nodiscard]] std::vector<std::uint64_t> parameter_sizes() const;
  /// As in ".maxntid 256, 1, 1"; none without the directive.
  [[nodiscard]] std::vector<std::int64_t> numbers_of(std::string_view directive) const;
  /// What .reqntid says, if it is there.
  [[nodiscard]] std::optional<Dim> required_block() const;
  /// The product of a directive's numbers; 0 without the directive.
  [[nodiscard]] std::int64_t product_of(std::string_view directive) const;

  friend bool operator==(const Prototype&, const Prototype&) = default;
};

struct Predicate {
  std::string name;
  bool is_negated = false;

  friend bool operator==(const Predicate&, const Predicate&) = default;
};

struct Instruction {
  std::string opcode;  ///< such as "div.rn.f32"
  std::vector<Operand> operands;
  std::optional<Predicate> predicate;
  Meaning meaning;  ///< stale after an edit, until interpret() has run

  /// "div" for "div.rn.f32".
  [[nodiscard]] std::string_view operation() const {
    return std::string_view(opcode).substr(0, opcode.find('.'));
  }
  /// "div.rn" for "div.rn.f32".
  [[nodiscard]] std::string_view stem() const {
    return std::string_view(opcode).substr(0, opcode.rfind('.'));
  }
  /// Whether one of the opcode's later parts is this, as "rn" is of "div.rn.f32".
  [[nodiscard]] bool has(std::string_view modifier) const;
  /// Whether its values are large enough to hold an address.
  [[nodiscard]] bool is_wide() const { return opcode.ends_with("64") || opcode.ends_with("128"); }
  /// Whether it sets its first operand.
  [[nodiscard]] bool has_result() const {
    return !operands.empty() && !operands.front().is_address() && !meaning.is(resultless);
  }
  [[nodiscard]] std::span<const Operand> inputs() const {
    return std::span(operands).subspan(has_result() ? 1 : 0);
  }
  /// The registers and symbols of its inputs and its predicate.
  [[nodiscard]] std::vector<std::string_view> names_read() const;
  /// Of a call: a function's name, or a register.
  [[nodiscard]] std::string_view callee() const;
  /// Whether it calls on the context's heap, or its buffer for printf.
  [[nodiscard]] bool uses_context() const;

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

struct Label {
  std::string name;

  friend bool operator==(const Label&, const Label&) = default;
};

/// The ends of a nested scope. They stand in line with what they enclose, so that a body is one
/// list and a basic block is a range of it.
enum class Brace : std::uint8_t { open, close };

using Statement = std::variant<Instruction, Label, Declaration, Directive, Prototype, Brace>;

struct Function : Prototype {
  std::vector<Statement> body;

  friend bool operator==(const Function&, const Function&) = default;
};

/// Debugging information, as directives such as `.b8 1, 2`.
struct Section {
  std::string name;
  std::vector<std::variant<Directive, Label>> lines;

  friend bool operator==(const Section&, const Section&) = default;
};

using Item = std::variant<Directive, Declaration, Prototype, Function, Section>;

struct Module {
  std::vector<Item> items;

  /// Null unless the module has its body.
  [[nodiscard]] const Function* find(std::string_view name) const;
  [[nodiscard]] Function* find(std::string_view name);

  friend bool operator==(const Module&, const Module&) = default;
};

/// The items, statements or lines that are a T, in their order.
template <class T>
[[nodiscard]] auto each(auto& variants) {
  std::vector<decltype(std::get_if<T>(variants.data()))> found;
  for (auto& variant : variants) {
    if (auto* one = std::get_if<T>(&variant)) {
      found.push_back(one);
    }
  }
  return found;
}

using Functions = std::vector<const Function*>;

void each_instruction(const Functions& functions, auto visit) {
  for (const Function* function : functions) {
    for (const Instruction* instruction : each<Instruction>(function->body)) {
      visit(*function, *instruction);
    }
  }
}

/// Those of the module and of its functions, by name.
using SharedVariables = std::map<std::string_view, const Declaration*>;
[[nodiscard]] SharedVariables shared_variables(const Module& module);

[[nodiscard]] inline bool is_one_of(std::string_view word,
                                    std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace hone::ptx
