#include "ptx/analyses/global_uses.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/demangle.hpp"

namespace hone {

bool is_compilers_own(std::string_view symbol) {
  // A user's name may start with two underscores too.
  constexpr std::array prefixes{
      "$",         "_$",       "_ZT",          "__cudart_",           "__unnamed_",
      "__const_$", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "__hone_"};
  return source_name(symbol).starts_with("nv::target::") ||
         std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return symbol.starts_with(prefix); });
}

namespace {

/// One in global or constant memory that the module defines.
struct Variable {
  std::string_view name;
  std::uint64_t size = 0;
  bool is_constant = false;
  std::vector<std::string_view> refers_to;  ///< in its initialiser
  bool has_initializer = false;             ///< the compiler leaves out one of zeros
  bool is_managed = false;
};

bool is_managed(const ptx::Declaration& declaration) {
  const ptx::Directive* attributes = ptx::find_directive(declaration.qualifiers, ".attribute");
  return attributes != nullptr &&
         std::ranges::any_of(attributes->arguments, [](const ptx::Operand& list) {
           return std::ranges::count(list.parts, ".managed", &ptx::Operand::text) != 0;
         });
}

std::vector<Variable> variables_of(const ptx::Module& module) {
  std::vector<Variable> variables;
  for (const ptx::Declaration* declaration : ptx::each<ptx::Declaration>(module.items)) {
    const bool is_constant = declaration->has(".const");
    if ((is_constant || declaration->has(".global")) && !declaration->has(".extern")) {
      const auto& value = declaration->initializer;
      variables.push_back({declaration->name, declaration->size(), is_constant,
                           value ? value->names() : std::vector<std::string_view>(),
                           value.has_value(), is_managed(*declaration)});
    }
  }
  return variables;
}

struct GlobalUse {
  bool read = false;
  bool written = false;
  bool escapes = false;
};

GlobalUse use_of(const Variable& variable, const ptx::Functions& functions,
                 const ptx::Dataflow& flow) {
  auto mentions = flow.uses_of(variable.name);
  if (mentions.empty()) {
    return {};
  }
  const ptx::Dataflow::Reach address = flow.reach(std::move(mentions));
  GlobalUse use;
  ptx::each_instruction(
      functions, [&](const ptx::Function& function, const ptx::Instruction& instruction) {
        const ptx::Meaning& meaning = instruction.meaning;
        const auto& operands = instruction.operands;
        const auto holds_address = [&](const ptx::Operand& operand) {
          return !operand.is_address() && address.includes(function, operand);
        };
        use.escapes |= !meaning.unknown.empty();
        for (const ptx::Access& access : meaning.accesses) {
          if ((access.may_be_global() || access.space == ptx::StateSpace::constant) &&
              address.includes(function, operands[access.operand])) {
            use.read |= access.reads;
            use.written |= access.writes;
          }
          const bool stores_address =
              access.writes &&
              (meaning.accesses.size() > 1
                   ? address.includes_shared_memory()
                   : instruction.is_wide() && std::ranges::any_of(operands, holds_address));
          use.escapes |= stores_address && access.may_be_global();
          // Whoever is handed the address may read through it, as printf does for %s.
          use.read |= stores_address;
        }
      });
  return {use.read || use.escapes, (use.written || use.escapes) && !variable.is_constant,
          use.escapes};
}

}  // namespace

std::vector<Global> analyze_globals(const ptx::Module& module) {
  const std::vector<Variable> defined = variables_of(module);
  std::vector<const Variable*> variables;
  std::set<std::string_view> pointed_to;
  for (const Variable& variable : defined) {
    if (!is_compilers_own(variable.name)) {
      variables.push_back(&variable);
    }
    pointed_to.insert(variable.refers_to.begin(), variable.refers_to.end());
  }
  if (variables.empty()) {
    return {};
  }
  const ptx::Functions functions = ptx::each<ptx::Function>(module.items);
  const ptx::Dataflow flow(functions);
  std::vector<Global> globals;
  for (const Variable* variable : variables) {
    const GlobalUse use = use_of(*variable, functions, flow);
    const bool escapes = use.escapes || pointed_to.contains(variable->name);
    globals.push_back({.name = source_name(variable->name),
                       .symbol = std::string(variable->name),
                       .size = variable->size,
                       // Anything may be written through an address that has got out.
                       .written = use.written || (escapes && !variable->is_constant),
                       .escapes = escapes,
                       .starts_nonzero = variable->has_initializer,
                       .is_managed = variable->is_managed});
  }
  return globals;
}

void find_global_uses(const ptx::Module& module, const ptx::Functions& functions,
                      const ptx::Dataflow& flow, Traits& traits) {
  const std::vector<Variable> defined = variables_of(module);
  std::vector<const Variable*> read;
  for (const Variable& variable : defined) {
    // The compiler's own tables matter only where they point to the user's variables.
    const bool is_users = !is_compilers_own(variable.name);
    const GlobalUse use =
        is_users || !variable.refers_to.empty() ? use_of(variable, functions, flow) : GlobalUse{};
    if (use.read) {
      read.push_back(&variable);
    }
    if (use.written && is_users) {
      traits.globals_written.push_back(source_name(variable.name));
    }
  }
  for (std::size_t next = 0; next < read.size(); ++next) {
    for (const Variable& variable : defined) {
      if (std::ranges::count(read[next]->refers_to, variable.name) != 0 &&
          std::ranges::count(read, &variable) == 0) {
        read.push_back(&variable);
      }
    }
    if (!is_compilers_own(read[next]->name)) {
      traits.globals_read.push_back(source_name(read[next]->name));
    }
  }
}

}  // namespace hone
