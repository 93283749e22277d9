#include "ptx/editing.hpp"

#include "hone/error.hpp"
#include "model/geometry.hpp"
#include "ptx/parser.hpp"
#include "support/text.hpp"

namespace hone::ptx {

Body parse_statements(std::string_view text) {
  Module module = parse(cat(".func f() {\n", text, "\n}"));
  Body& body = module.find("f")->body;
  // Out of their function, their registers are all unknown.
  for (Instruction* instruction : each<Instruction>(body)) {
    instruction->meaning = {};
  }
  return std::move(body);
}

void replace_operands(Body& body, const std::map<std::string, Operand>& replacements) {
  for (Instruction* instruction : each<Instruction>(body)) {
    for (Operand& operand : instruction->operands) {
      if (const auto found = replacements.find(operand.text); found != replacements.end()) {
        operand = found->second;
      }
    }
  }
}

void add_parameter(Module& module, Function& kernel, const Declaration& parameter) {
  kernel.parameters.push_back(parameter);
  for (Prototype* declared : each<Prototype>(module.items)) {
    if (declared->name == kernel.name) {
      declared->parameters.push_back(parameter);
    }
  }
}

void load_for_each_thread(Instruction& instruction) {
  if (instruction.operation() == "ldu") {
    instruction.opcode.erase(2, 1);
  }
}

void check_block(const Function& kernel, const Dim& block) {
  const std::int64_t bound = kernel.product_of(".maxntid");
  if ((bound != 0 && block.count() > bound) || kernel.required_block().value_or(block) != block) {
    throw CompileError("the kernel's bounds allow no block of " + to_string(block));
  }
}

void require_block(Function& kernel, const Dim& block) {
  constexpr std::int64_t most_blocks = 16;  // that every GPU's multiprocessor can hold
  const std::int64_t bound = std::max(kernel.product_of(".maxntid"), kernel.product_of(".reqntid"));
  const std::int64_t resident = std::min<std::int64_t>(bound, 1024) *
                                std::min<std::int64_t>(kernel.product_of(".minnctapersm"), 32);
  std::erase_if(kernel.directives, [](const Directive& directive) {
    return is_one_of(directive.name, {".maxntid", ".reqntid", ".minnctapersm"});
  });
  kernel.directives.push_back(
      {".reqntid", {Operand::number(block.x), Operand::number(block.y), Operand::number(block.z)}});
  if (resident != 0) {
    const std::int64_t blocks = std::clamp<std::int64_t>(resident / block.count(), 1, most_blocks);
    kernel.directives.push_back({".minnctapersm", {Operand::number(blocks)}});
  }
}

bool declares(const Declaration& declaration, std::string_view name) {
  if (!declaration.count || !name.starts_with(declaration.name)) {
    return name == declaration.name;
  }
  const std::string_view number = name.substr(declaration.name.size());
  return std::ranges::all_of(number, is_digit) &&
         parse_integer(number).value_or(INT64_MAX) < *declaration.count;
}

}  // namespace hone::ptx
