#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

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

  /// "div" for "div.rn.f32".
  [[nodiscard]] std::string_view operation() const { return opcode.substr(0, opcode.find('.')); }
  /// Whether one of the opcode's later parts is this, as "rn" is of "div.rn.f32".
  [[nodiscard]] bool has(std::string_view modifier) const;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::string_view header;  ///< parameters and performance directives
  std::vector<Instruction> body;

  [[nodiscard]] std::vector<std::uint64_t> parameter_sizes() const;
  /// The product of a directive's numbers, as in ".maxntid 256, 1, 1"; 0 without the directive.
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
};

struct Module {
  std::vector<Function> functions;
  std::vector<Variable> variables;  ///< in global or constant memory
  std::map<std::string_view, std::string_view> sections;

  [[nodiscard]] const Function* find(std::string_view name) const;
};

/// Blanks the comments and the directives that end with their line, as parse() needs.
[[nodiscard]] std::string strip(std::string_view text);
[[nodiscard]] Module parse(std::string_view stripped);

}  // namespace hone::ptx
