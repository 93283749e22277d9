#include "ptx/linking.hpp"

#include <set>
#include <utility>

namespace hone::ptx {
namespace {

using Slots = std::map<std::string, std::string>;

void read_constants_as_globals(Instruction& instruction, bool must_be_coherent) {
  const std::string_view space = ".const";
  if (instruction.has("const")) {
    instruction.opcode.replace(
        instruction.opcode.find(space), space.size(),
        instruction.operation() == "ld" && !must_be_coherent ? ".global.nc" : ".global");
  }
}

void use_address_registers(Operand& operand, const Slots& slots, std::set<std::string>& used) {
  if (const auto slot = slots.find(operand.text);
      operand.kind == Operand::Kind::name && slot != slots.end()) {
    used.insert(slot->second);
    operand.text = '%' + slot->second;
  }
  for (Operand& part : operand.parts) {
    use_address_registers(part, slots, used);
  }
}

void link_function(Function& function, const Slots& slots, bool must_be_coherent) {
  std::set<std::string> used;
  for (Instruction* instruction : each<Instruction>(function.body)) {
    read_constants_as_globals(*instruction, must_be_coherent);
    for (Operand& operand : instruction->operands) {
      use_address_registers(operand, slots, used);
    }
  }
  std::vector<Statement> loads;
  for (const std::string& slot : used) {
    const Operand address{.kind = Operand::Kind::address, .parts = {{.text = slot}}};
    loads.emplace_back(Declaration{.qualifiers = {{".reg"}, {".b64"}}, .name = '%' + slot});
    loads.emplace_back(Instruction{"ld.const.u64", {{.text = '%' + slot}, address}});
  }
  function.body.insert(function.body.begin(), loads.begin(), loads.end());
}

}  // namespace

void reach_variables_by_address(Module& module, const Slots& slots) {
  if (slots.empty()) {
    return;
  }
  for (Declaration* variable : each<Declaration>(module.items)) {
    if (const auto slot = slots.find(variable->name); slot != slots.end()) {
      *variable = {
          .qualifiers = {{".visible"}, {".const"}, {".align", {Operand::number(8)}}, {".u64"}},
          .name = slot->second};
      continue;
    }
    // One pointer may lead to the program's constants or to the compiler's.
    for (Directive& qualifier : variable->qualifiers) {
      qualifier.name = qualifier.name == ".const" ? ".global" : qualifier.name;
    }
  }
  // A load that is not coherent could move above the wait for the kernel before.
  bool awaits_previous = false;
  each_instruction(each<Function>(std::as_const(module).items),
                   [&](const auto&, const auto& instruction) {
                     awaits_previous |= instruction.operation() == "griddepcontrol";
                   });
  for (Function* function : each<Function>(module.items)) {
    link_function(*function, slots, awaits_previous);
  }
  interpret(module);
}

}  // namespace hone::ptx
