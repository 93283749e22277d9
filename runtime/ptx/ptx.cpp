#include "ptx/ptx.hpp"

#include <algorithm>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_name_character(char c) { return is_word_character(c) || c == '%'; }

/// Leaves out numbers, and whatever follows a dot.
std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && is_name_character(text[end])) {
      ++end;
    }
    if (end > at && !is_digit(text[at]) && (at == 0 || text[at - 1] != '.')) {
      names.push_back(text.substr(at, end - at));
    }
    at = std::max(end, at + 1);
  }
  return names;
}

std::int64_t number_at(std::string_view text, std::size_t at) {
  text = trim(text.substr(std::min(at, text.size())));
  return parse_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

/// Of a declaration such as ".align 4 .b8 name[32]".
std::uint64_t declared_size(std::string_view text) {
  std::uint64_t size = 0;
  for (std::size_t at = text.find('.'); at != none; at = text.find('.', at + 1)) {
    if (at + 2 < text.size() && contains("bsuf", text.substr(at + 1, 1)) &&
        is_digit(text[at + 2])) {
      size = number_at(text, at + 2) / 8;
    }
  }
  for (std::size_t at = text.find('['); at != none; at = text.find('[', at + 1)) {
    size *= number_at(text, at + 1);
  }
  return size;
}

/// Drops the braces, labels and predicate that come before an opcode.
std::string_view skip_prefixes(std::string_view text) {
  while (true) {
    text = text.substr(std::min(text.find_first_not_of(" \t\n{}"), text.size()));
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_character) - text.begin());
    if (text.starts_with('@')) {
      text.remove_prefix(std::min(text.find_first_of(" \t\n"), text.size()));
    } else if (word != 0 && trim(text.substr(word)).starts_with(':')) {
      text.remove_prefix(text.find(':') + 1);
    } else {
      return text;
    }
  }
}

Instruction parse_instruction(std::string_view text) {
  Instruction instruction{text.substr(0, text.find_first_of(" \t\n%{[("))};
  std::size_t start = instruction.opcode.size();
  int depth = 0;
  for (std::size_t at = start; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ',';
    depth += c == '[' || c == '{' || c == '(' ? 1 : c == ']' || c == '}' || c == ')' ? -1 : 0;
    if (c == ',' && depth == 0) {
      if (const auto operand = trim(text.substr(start, at - start)); !operand.empty()) {
        instruction.operands.push_back({operand, names_in(operand)});
      }
      start = at + 1;
    }
  }
  return instruction;
}

/// Inline assembly reaches the PTX unchecked, and the analysis takes these to have operands.
bool lacks_operands(const Instruction& instruction) {
  return instruction.operands.empty() &&
         is_one_of(instruction.operation(), {"mul", "div", "rcp", "sqrt", "cvt", "cvta"});
}

void add_shared(std::string_view declaration, Module& module) {
  if (contains(declaration, ".shared") && !contains(declaration, ".param")) {
    for (const std::string_view name : names_in(declaration)) {
      module.shared[name] = {contains(declaration, ".extern")};
    }
  }
}

Function parse_function(std::string_view header, std::string_view body, Module& module) {
  const bool is_kernel = contains(header, ".entry");
  std::string_view rest = trim(header.substr(header.find(is_kernel ? ".entry" : ".func")));
  rest = trim(rest.substr(is_kernel ? 6 : 5));
  if (rest.starts_with('(')) {
    rest.remove_prefix(rest.find(')') + 1);
  }
  const auto names = names_in(rest);
  Function function{names.empty() ? "" : names.front(), is_kernel, rest};
  for (const std::string_view statement : split(body, ';')) {
    const std::string_view text = skip_prefixes(statement);
    if (text.starts_with(".reg")) {
      const auto declared = names_in(text);
      function.registers.insert(declared.begin(), declared.end());
    } else if (text.starts_with('.')) {
      add_shared(text, module);
    } else if (!text.empty()) {
      function.body.push_back(parse_instruction(text));
    }
  }
  std::erase_if(function.body, lacks_operands);
  return function;
}

void add_variable(std::string_view text, Module& module) {
  const std::string_view declaration = text.substr(0, text.find('='));
  const bool is_constant = contains(declaration, ".const ");
  const auto names = names_in(declaration);
  if ((is_constant || contains(declaration, ".global ")) && !contains(declaration, ".func") &&
      !contains(declaration, ".entry") && !contains(declaration, ".extern") && !names.empty()) {
    module.variables.push_back({names.back(), declared_size(declaration), is_constant,
                                names_in(text.substr(declaration.size())),
                                declaration.size() != text.size(),
                                contains(declaration, ".managed")});
  }
  add_shared(declaration, module);
}

std::size_t closing_brace(std::string_view text, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    if (depth == 0) {
      return at;
    }
  }
  return text.size();
}

}  // namespace

bool Instruction::has(std::string_view modifier) const {
  for (std::size_t at = opcode.find('.'); at != none; at = opcode.find('.', at + 1)) {
    const std::string_view rest = opcode.substr(at + 1);
    if (rest.substr(0, rest.find_first_of(".:")) == modifier) {
      return true;
    }
  }
  return false;
}

std::string_view Instruction::callee() const {
  const auto found = std::ranges::find_if(
      operands, [](const Operand& operand) { return !operand.text.starts_with('('); });
  return found == operands.end() ? "" : found->text;
}

std::vector<std::uint64_t> Function::parameter_sizes() const {
  std::vector<std::uint64_t> sizes;
  for (const std::string_view declaration : split(header.substr(0, header.find(')')), ',')) {
    if (contains(declaration, ".param")) {
      sizes.push_back(declared_size(declaration));
    }
  }
  return sizes;
}

std::vector<std::int64_t> Function::numbers_of(std::string_view directive) const {
  std::vector<std::int64_t> numbers;
  if (const std::size_t at = header.find(directive); at != none) {
    const std::string_view rest = header.substr(at + directive.size());
    for (const std::string_view number : split(rest.substr(0, rest.find('.')), ',')) {
      numbers.push_back(number_at(number, 0));
    }
  }
  return numbers;
}

std::int64_t Function::directive(std::string_view which) const {
  const auto numbers = numbers_of(which);
  std::int64_t product = numbers.empty() ? 0 : 1;
  for (const std::int64_t number : numbers) {
    if (__builtin_mul_overflow(product, number, &product)) {
      return INT64_MAX;
    }
  }
  return product;
}

const Function* Module::find(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

std::string strip(std::string_view text) {
  const std::string clean = blank_comments(text);
  std::string stripped;
  for (const std::string_view line : split(clean, '\n')) {
    const std::string_view word = trim(line).substr(0, trim(line).find_first_of(" \t"));
    if (word != ".version" && word != ".target" && word != ".address_size" && word != ".file" &&
        word != ".loc" && !word.empty()) {
      stripped += line;
      stripped += '\n';
    }
  }
  return stripped;
}

Module parse(std::string_view stripped) {
  Module module;
  std::string_view text = stripped;
  for (std::size_t at = text.find_first_of(";{="); at != none; at = text.find_first_of(";{=")) {
    std::size_t end = 0;
    if (text[at] == '{') {
      end = closing_brace(text, at);
      const std::string_view header = trim(text.substr(0, at));
      const std::string_view body = text.substr(at + 1, end - at - 1);
      if (header.starts_with(".section")) {
        module.sections[trim(header.substr(8))] = body;
      } else if (contains(header, ".entry") || contains(header, ".func")) {
        module.functions.push_back(parse_function(header, body, module));
      }
    } else {
      end = std::min(text.find(';', at), text.size());
      add_variable(text.substr(0, end), module);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  interpret(module);
  return module;
}

}  // namespace hone::ptx
