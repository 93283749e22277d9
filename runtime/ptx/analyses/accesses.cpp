#include "ptx/analyses/accesses.hpp"

#include <set>

#include "ptx/analyses/backward.hpp"
#include "ptx/parameter_loads.hpp"

namespace hone {
namespace {

using ptx::Dataflow;
using ptx::each_instruction;
using ptx::Function;
using ptx::Functions;
using ptx::Instruction;
using ptx::is_one_of;
using ptx::StateSpace;

constexpr std::size_t max_parameters = 64;

/// What the results of the instructions that `selects` may reach.
Dataflow::Reach reach_of(const Functions& functions, const Dataflow& flow, auto selects) {
  return flow.reach(flow.results(functions, [&](const Function& /*function*/,
                                                const Instruction& one) { return selects(one); }));
}

bool names_symbol(const ptx::Operand& operand) {
  const auto names = operand.names();
  return !names.empty() && !names.front().starts_with('%');
}

/// What may have been an address in global or constant memory.
Dataflow::Reach loaded_words(const Functions& functions, const Dataflow& flow) {
  bool copies_to_shared = false;
  each_instruction(functions, [&](const Function& /*function*/, const Instruction& instruction) {
    copies_to_shared |= instruction.meaning.accesses.size() > 1;
  });
  return reach_of(functions, flow, [&](const Instruction& instruction) {
    // A struct that is loaded as 32-bit words has its pointers put together again.
    if (instruction.opcode == "mov.b64" && !instruction.operands[1].parts.empty()) {
      return true;
    }
    return instruction.is_wide() && !instruction.has("f64") &&
           std::ranges::any_of(instruction.meaning.accesses, [&](const ptx::Access& access) {
             return access.reads &&
                    (access.may_be_global() || access.space == StateSpace::constant ||
                     (access.space == StateSpace::shared && copies_to_shared));
           });
  });
}

void note_access(Accesses& accesses, std::uint64_t parameters, bool reads, bool writes,
                 bool is_atomic) {
  accesses.read |= reads ? parameters : 0;
  accesses.written |= writes ? parameters : 0;
  accesses.updated |= writes && is_atomic ? parameters : 0;
}

/// Its masks have a bit for each of the first 64 of so many sources, whose reaches these are.
Accesses accesses_from(const std::vector<Dataflow::Reach>& parameters, std::size_t count,
                       const Functions& functions, const Dataflow& flow) {
  const std::uint64_t all = count < max_parameters ? (std::uint64_t{1} << count) - 1 : UINT64_MAX;
  Accesses accesses{.loads_addresses = count > max_parameters};
  const auto variables = reach_of(functions, flow, [](const Instruction& instruction) {
    return is_one_of(instruction.operation(), {"mov", "cvta"}) &&
           names_symbol(instruction.operands[1]);
  });
  const auto loaded = loaded_words(functions, flow);

  const auto origin_of = [&](const Function& function, const ptx::Operand& operand) {
    std::uint64_t origin = 0;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      origin |= std::uint64_t{parameters[i].includes(function, operand)} << i;
    }
    return origin;
  };

  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    const auto serves_as_address = [&](const ptx::Operand& operand) {
      accesses.loads_addresses |= loaded.includes(function, operand);
      accesses.addresses |= origin_of(function, operand);
    };
    if (instruction.operation() == "cvta" && instruction.has("to") && instruction.has_result()) {
      serves_as_address(instruction.operands.back());
    }
    for (const ptx::Access& access : instruction.meaning.accesses) {
      // A generic address has been through no cvta that would show what it is made of.
      if (access.space == StateSpace::generic) {
        serves_as_address(instruction.operands[access.operand]);
      }
    }
    accesses.loads_addresses |= instruction.meaning.is(ptx::writes_anywhere | ptx::makes_address);
  });

  std::set<std::uint64_t> origins;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    const ptx::Meaning& meaning = instruction.meaning;
    const bool is_atomic = meaning.is(ptx::atomic) || !meaning.unknown.empty();
    accesses.synchronizes |= meaning.is(ptx::orders);
    accesses.communicates |= meaning.is(ptx::communicates);
    note_access(accesses, all, meaning.is(ptx::reads_anywhere), meaning.is(ptx::writes_anywhere),
                is_atomic);
    for (const ptx::Access& access : meaning.accesses) {
      if (!access.may_be_global()) {
        continue;
      }
      const ptx::Operand& operand = instruction.operands[access.operand];
      const std::uint64_t origin = origin_of(function, operand);
      const bool is_variable = names_symbol(operand) || variables.includes(function, operand);
      const bool has_no_base = !is_variable && (origin & accesses.addresses) == 0;
      const bool is_loaded = loaded.includes(function, operand);
      // An address from memory may point into any argument's array.
      const bool is_unsure =
          (is_loaded && (accesses.loads_addresses || has_no_base)) || (origin == 0 && !is_variable);
      note_access(accesses, is_unsure ? all : origin, access.reads, access.writes, is_atomic);
      if (!is_variable) {
        origins.insert(origin);
      }
    }
  });
  accesses.backward = ptx::backward_pointers(functions, flow, origin_of, accesses.addresses);
  accesses.origins.assign(origins.begin(), origins.end());
  return accesses;
}

/// Where each word of the parameters is loaded to, with its size. Nothing if a parameter is used in
/// any other way.
auto find_words(const Function& kernel, const Dataflow& flow) {
  std::map<std::pair<PointerPlace, std::uint32_t>, std::vector<Dataflow::Value>> words;
  for (const Instruction* instruction : ptx::each<Instruction>(kernel.body)) {
    const auto loads = ptx::parameter_words(kernel, *instruction);
    for (const auto& [load, target] : loads) {
      const PointerPlace place{static_cast<Position>(load.position),
                               static_cast<std::uint32_t>(load.offset)};
      std::ranges::copy(flow.values(kernel, *target),
                        std::back_inserter(words[{place, load.type.size}]));
    }
    const auto is_parameter = [&](std::string_view name) {
      return std::ranges::count(kernel.parameters, name, &ptx::Declaration::name) != 0;
    };
    if (loads.empty() && std::ranges::any_of(instruction->names_read(), is_parameter)) {
      return decltype(words)();
    }
  }
  return words;
}

}  // namespace

Accesses analyze_accesses(const Functions& functions, const Dataflow& flow) {
  const Function& kernel = *functions.front();
  const std::size_t count = kernel.parameters.size();
  std::vector<Dataflow::Reach> parameters;
  for (std::size_t i = 0; i < std::min(count, max_parameters); ++i) {
    const std::string& name = kernel.parameters[i].name;
    parameters.push_back(reach_of({&kernel}, flow, [&](const Instruction& instruction) {
      return std::ranges::count(instruction.operands[1].names(), name) != 0;
    }));
  }
  Accesses accesses = accesses_from(parameters, count, functions, flow);
  accesses.signs = ptx::signs_of_offsets(functions, flow);
  return accesses;
}

std::vector<FollowedPointer> follow_pointers(const Functions& functions, const Dataflow& flow) {
  const auto words = find_words(*functions.front(), flow);
  if (words.size() > max_parameters) {
    return {};
  }
  std::vector<Dataflow::Reach> reaches;
  reaches.reserve(words.size());
  for (const auto& [word, values] : words) {
    reaches.push_back(flow.reach(values));
  }
  const Accesses accesses = accesses_from(reaches, words.size(), functions, flow);
  bool is_known =
      !accesses.loads_addresses && std::ranges::all_of(accesses.origins, [&](std::uint64_t origin) {
        return (origin & accesses.addresses) != 0;
      });
  std::vector<FollowedPointer> pointers;
  for (std::size_t i = 0; const auto& [word, values] : words) {
    if ((accesses.addresses >> i & 1U) != 0) {
      is_known &= word.second == sizeof(std::uint64_t);  // it may be put together from pieces
      pointers.push_back({{.place = word.first,
                           .is_written = (accesses.written >> i & 1U) != 0,
                           .is_backward = (accesses.backward >> i & 1U) != 0},
                          std::move(reaches[i])});
    }
    ++i;
  }
  return is_known ? pointers : decltype(pointers)();
}

}  // namespace hone
