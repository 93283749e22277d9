#include "ptx/extract.hpp"

#include <set>

#include "ptx/analyses/global_uses.hpp"
#include "ptx/printer.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// Empty for what has none.
std::string_view name_of_item(const Item& item) {
  if (const auto* declaration = std::get_if<Declaration>(&item)) {
    return declaration->name;
  }
  if (const auto* prototype = std::get_if<Prototype>(&item)) {
    return prototype->name;
  }
  const auto* function = std::get_if<Function>(&item);
  return function != nullptr ? function->name : std::string_view();
}

std::vector<std::string_view> names_used_by(const Item& item) {
  std::vector<std::string_view> names;
  if (const auto* function = std::get_if<Function>(&item)) {
    for (const Instruction* instruction : each<Instruction>(function->body)) {
      for (const Operand& operand : instruction->operands) {
        std::ranges::copy(operand.names(), std::back_inserter(names));
      }
    }
  } else if (const auto* variable = std::get_if<Declaration>(&item);
             variable != nullptr && variable->initializer && !is_program_variable(*variable)) {
    names = variable->initializer->names();
  }
  std::erase_if(names, [](std::string_view name) { return name.starts_with('%'); });
  return names;
}

Item without_extras(Item item) {
  if (auto* function = std::get_if<Function>(&item)) {
    std::erase_if(function->body, [](const Statement& statement) {
      const auto* directive = std::get_if<Directive>(&statement);
      return directive != nullptr && directive->name == ".loc";
    });
  } else if (auto* variable = std::get_if<Declaration>(&item);
             variable != nullptr && is_program_variable(*variable)) {
    variable->initializer.reset();
  }
  return item;
}

std::set<std::string_view> names_defined_in(const Module& module) {
  std::set<std::string_view> names;
  const auto add_all = [&](const auto& named) {
    for (const auto* one : named) {
      names.insert(one->name);
    }
  };
  const auto add_parameters = [&](const Prototype& prototype) {
    for (const Declaration& parameter : prototype.parameters) {
      names.insert(parameter.name);
    }
  };
  add_all(each<Declaration>(module.items));
  for (const Prototype* prototype : each<Prototype>(module.items)) {
    add_parameters(*prototype);
  }
  for (const Function* function : each<Function>(module.items)) {
    names.insert(function->name);
    add_parameters(*function);
    add_all(each<Declaration>(function->body));
    add_all(each<Label>(function->body));
  }
  return names;
}

/// The driver gives every module these.
bool is_system_call(std::string_view name) {
  return is_one_of(name, {"vprintf", "malloc", "free", "__assertfail"});
}

/// A function's address belongs to one module, and others may keep it or compare it.
bool uses_function_addresses(const Module& module) {
  bool found = false;
  const auto names_function = [&](const Operand& operand) {
    return std::ranges::any_of(operand.names(), [&](std::string_view name) {
      return !name.starts_with('%') && module.find(name) != nullptr;
    });
  };
  each_instruction(each<Function>(module.items), [&](auto&, const Instruction& instruction) {
    found |= instruction.operation() == "call"
                 ? instruction.callee().starts_with('%')
                 : std::ranges::any_of(instruction.operands, names_function);
  });
  return found;
}

}  // namespace

Extractor::Extractor(const Module& module) : module_(module) {
  for (std::size_t i = 0; i < module.items.size(); ++i) {
    if (const std::string_view name = name_of_item(module.items[i]); !name.empty()) {
      items_.emplace(name, i);
    }
  }
}

Module Extractor::extract(std::string_view symbol) const {
  std::set<std::size_t> needed;
  for (std::vector<std::string_view> wanted{symbol}; !wanted.empty();) {
    auto [next, end] = items_.equal_range(wanted.back());
    for (wanted.pop_back(); next != end; ++next) {
      if (needed.insert(next->second).second) {
        std::ranges::copy(names_used_by(module_.items[next->second]), std::back_inserter(wanted));
      }
    }
  }
  Module extracted;
  for (const Directive* directive : each<Directive>(module_.items)) {
    if (directive->name != ".file") {
      extracted.items.emplace_back(*directive);
    }
  }
  for (const std::size_t i : needed) {
    extracted.items.push_back(without_extras(module_.items[i]));
  }
  return extracted;
}

Module Extractor::initial_values(const std::vector<std::string>& variables) const {
  Module found;
  std::set<std::size_t> seen;
  for (std::vector<std::string_view> wanted(variables.begin(), variables.end()); !wanted.empty();) {
    auto [next, end] = items_.equal_range(wanted.back());
    for (wanted.pop_back(); next != end; ++next) {
      const auto* const variable = std::get_if<Declaration>(&module_.items[next->second]);
      if (variable != nullptr && variable->initializer && seen.insert(next->second).second) {
        found.items.emplace_back(*variable);
        std::ranges::copy(variable->initializer->names(), std::back_inserter(wanted));
      }
    }
  }
  return found;
}

bool is_program_variable(const Declaration& declaration) {
  return (declaration.has(".global") || declaration.has(".const")) &&
         !is_compilers_own(declaration.name);
}

std::vector<std::string> program_variables(const Module& module) {
  std::vector<std::string> symbols;
  for (const Declaration* declaration : each<Declaration>(module.items)) {
    if (is_program_variable(*declaration)) {
      symbols.push_back(declaration->name);
    }
  }
  return symbols;
}

std::string fingerprint(const Module& module) {
  const std::set<std::string_view> defined = names_defined_in(module);
  const std::string text = print(module);
  std::map<std::string_view, std::size_t> numbers;
  std::string renamed;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at + 1, text.end(), is_word_character);
    // What follows a dot or a percent sign is a part of an opcode or a register.
    const bool has_lead = !is_word_character(*at);
    const std::string_view word(at + (has_lead ? 1 : 0), end);
    renamed.append(at, at + (has_lead ? 1 : 0));
    if (*at != '.' && *at != '%' && defined.contains(word)) {
      renamed += cat('#', numbers.emplace(word, numbers.size()).first->second);
    } else {
      renamed += word;
    }
    at = end;
  }
  return hash_of(renamed);
}

std::string obstacle_to_moving(const Module& module) {
  for (const Prototype* prototype : each<Prototype>(module.items)) {
    if (module.find(prototype->name) == nullptr && !is_system_call(prototype->name)) {
      return cat("it calls ", source_name(prototype->name), ", which is not in its file");
    }
  }
  for (const Declaration* variable : each<Declaration>(module.items)) {
    if (variable->has(".texref") || variable->has(".surfref")) {
      return "it uses a texture or surface reference";
    }
    if (variable->initializer && !variable->initializer->names().empty()) {
      return "it uses a table of addresses that the compiler has made";
    }
  }
  bool asks_for_space = false;
  each_instruction(each<Function>(module.items), [&](auto&, const Instruction& instruction) {
    asks_for_space |= instruction.operation() == "isspacep" && instruction.has("const");
  });
  if (asks_for_space) {
    return "it asks whether an address is in constant memory";
  }
  return uses_function_addresses(module) ? "it uses the address of a function" : "";
}

}  // namespace hone::ptx
