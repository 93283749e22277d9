#include "compile/accesses.hpp"

#include <set>

#include "support/text.hpp"

namespace hone {
namespace {

using ptx::Dataflow;
using ptx::each_instruction;
using ptx::Function;
using ptx::Functions;
using ptx::Instruction;
using ptx::is_one_of;

constexpr std::size_t max_parameters = 64;

/// What the results of the instructions that `selects` may reach.
Dataflow::Reach reach_of(const Functions& functions, const Dataflow& flow, auto selects) {
  std::vector<Dataflow::Value> sources;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    if (instruction.operands.size() >= 2 && selects(instruction)) {
      std::ranges::copy(flow.values(function, instruction.operands.front()),
                        std::back_inserter(sources));
    }
  });
  return flow.reach(std::move(sources));
}

bool names_symbol(const ptx::Operand& operand) {
  return !operand.names.empty() && !operand.names.front().starts_with('%');
}

bool may_be_global(const Instruction& instruction) {
  return instruction.has("global") || (!instruction.has("param") && !instruction.has("local") &&
                                       !instruction.has("shared") && !instruction.has("const"));
}

bool orders_memory(const Instruction& instruction) {
  return is_one_of(instruction.operation(), {"bar", "barrier", "mbarrier", "membar", "fence",
                                             "atom", "red", "griddepcontrol"}) ||
         instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire") ||
         instruction.has("release") || instruction.has("cv");
}

}  // namespace

Accesses analyze_accesses(const Functions& functions, const Dataflow& flow) {
  const Function& kernel = *functions.front();
  const std::size_t count = kernel.parameter_sizes().size();
  Accesses accesses{.loads_addresses = count > max_parameters};
  std::vector<Dataflow::Reach> parameters;
  for (std::size_t i = 0; i < std::min(count, max_parameters); ++i) {
    const std::string name = cat(kernel.name, "_param_", i);
    parameters.push_back(reach_of({&kernel}, flow, [&](const Instruction& instruction) {
      return std::ranges::count(instruction.operands[1].names, name) != 0;
    }));
  }
  const auto variables = reach_of(functions, flow, [](const Instruction& instruction) {
    return is_one_of(instruction.operation(), {"mov", "cvta"}) &&
           names_symbol(instruction.operands[1]);
  });
  const auto loaded = reach_of(functions, flow, [](const Instruction& instruction) {
    return is_one_of(instruction.operation(), {"ld", "ldu", "atom"}) &&
           instruction.opcode.ends_with("64") && !instruction.has("f64") &&
           (may_be_global(instruction) || instruction.has("const"));
  });

  const auto origin_of = [&](const Function& function, const ptx::Operand& operand) {
    std::uint64_t origin = 0;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      origin |= std::uint64_t{parameters[i].includes(function, operand)} << i;
    }
    return origin;
  };

  std::set<std::uint64_t> origins;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    const std::string_view operation = instruction.operation();
    accesses.synchronizes |= orders_memory(instruction);
    if (operation == "cvta" && instruction.has("to")) {
      accesses.loads_addresses |= loaded.includes(function, instruction.operands.back());
      accesses.addresses |= origin_of(function, instruction.operands.back());
    }
    for (const ptx::Operand& operand : instruction.operands) {
      if (!operand.is_address() || !may_be_global(instruction)) {
        continue;
      }
      const std::uint64_t origin = origin_of(function, operand);
      accesses.written |= is_one_of(operation, {"ld", "ldu", "prefetch", "prefetchu"}) ? 0 : origin;
      // A generic address has been through no cvta that would show what it is made of.
      if (!instruction.has("global")) {
        accesses.loads_addresses |= loaded.includes(function, operand);
        accesses.addresses |= origin;
      }
      if (!names_symbol(operand) && !variables.includes(function, operand)) {
        origins.insert(origin);
      }
    }
  });
  accesses.origins.assign(origins.begin(), origins.end());
  return accesses;
}

}  // namespace hone
