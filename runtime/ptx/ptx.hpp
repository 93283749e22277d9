#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/meaning.hpp"

// Reads the outline of the PTX that NVRTC writes. Every view points into the text that was parsed.
namespace hone::ptx {

struct Operand {
  std::string_view text;
  std::vector<std::string_view> names;  ///< its registers and symbols

  [[nodiscard]] bool is_address() const { return text.starts_with('['); }
};

struct Instruction {
  std::string_view opcode;  ///< such as "div.rn.f32"
  std::vector<Operand> operands;
  Meaning meaning;

  /// "div" for "div.rn.f32".
  [[nodiscard]] std::string_view operation() const { return opcode.substr(0, opcode.find('.')); }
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
  /// Of a call: a function's name, or a register.
  [[nodiscard]] std::string_view callee() const;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::string_view header;  ///< parameters and performance directives
  std::vector<Instruction> body;
  std::set<std::string_view> registers;  ///< "%r" for %r0 and all that follow it

  [[nodiscard]] std::vector<std::uint64_t> parameter_sizes() const;
  /// As in ".maxntid 256, 1, 1"; none without the directive.
  [[nodiscard]] std::vector<std::int64_t> numbers_of(std::string_view directive) const;
  /// The product of a directive's numbers; 0 without the directive.
  [[nodiscard]] std::int64_t directive(std::string_view which) const;
};

using Functions = std::vector<const Function*>;

void each_instruction(const Functions& functions, auto visit) {
  for (const Function* function : functions) {
    for (const Instruction& instruction : function->body) {
      visit(*function, instruction);
    }
  }
}

[[nodiscard]] inline bool is_one_of(std::string_view word,
                                    std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

struct Variable {
  std::string_view name;
  std::uint64_t size = 0;
  bool is_constant = false;
  std::vector<std::string_view> refers_to;  ///< in its initialiser
  bool has_initializer = false;             ///< the compiler leaves out one of zeros
  bool is_managed = false;
};

struct SharedVariable {
  bool is_dynamic = false;
};

struct Module {
  std::vector<Function> functions;
  std::vector<Variable> variables;  ///< in global or constant memory
  std::map<std::string_view, std::string_view> sections;
  std::map<std::string_view, SharedVariable> shared;

  [[nodiscard]] const Function* find(std::string_view name) const;
};

/// Blanks the comments and the directives that end with their line, as parse() needs.
[[nodiscard]] std::string strip(std::string_view text);
[[nodiscard]] Module parse(std::string_view stripped);

}  // namespace hone::ptx
