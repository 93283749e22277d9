#include "ptx/analyses/handles.hpp"

#include <algorithm>
#include <set>

namespace hone {
namespace {

/// Where among the kernel's parameters a load finds the register `name`.
std::optional<PointerPlace> place_loaded(const ptx::Function& kernel, const ptx::Instruction& load,
                                         std::string_view name) {
  if (load.operation() != "ld" || !load.has("param") || !load.is_wide()) {
    return std::nullopt;
  }
  const ptx::Operand& address = load.operands.at(1).parts.at(0);
  const bool has_offset = address.parts.size() == 3 && address.parts[1].text == "+";
  const auto offset = has_offset ? address.parts[2].integer() : 0;
  const auto parameter = std::ranges::find(
      kernel.parameters, (has_offset ? address.parts[0] : address).text, &ptx::Declaration::name);
  if (parameter == kernel.parameters.end() || !offset) {
    return std::nullopt;
  }
  const auto results = load.operands.front().names();
  const auto lane = std::ranges::find(results, name) - results.begin();
  return PointerPlace{static_cast<Position>(parameter - kernel.parameters.begin()),
                      static_cast<std::uint32_t>(*offset + 8 * lane)};
}

/// Follows a register of the kernel back through moves and selections.
void trace_handle(const ptx::Function& kernel, const ptx::Operand& handle,
                  std::set<std::string_view>& seen, Traits& traits) {
  if (!seen.insert(handle.text).second) {
    return;
  }
  bool is_set = false;
  for (const ptx::Instruction* setter : ptx::each<ptx::Instruction>(kernel.body)) {
    if (!setter->has_result() ||
        std::ranges::count(setter->operands.front().names(), handle.text) == 0) {
      continue;
    }
    is_set = true;
    if (const auto place = place_loaded(kernel, *setter, handle.text)) {
      traits.handles.push_back(*place);
    } else if (setter->operation() == "mov" || setter->operation() == "selp") {
      for (const ptx::Operand& from :
           setter->inputs().first(setter->operation() == "mov" ? 1 : 2)) {
        trace_handle(kernel, from, seen, traits);
      }
    } else {
      traits.has_other_handles = true;
    }
  }
  traits.has_other_handles |= !is_set;
}

}  // namespace

void find_handles(const ptx::Functions& functions, Traits& traits) {
  std::set<std::string_view> seen;
  each_instruction(functions, [&](const ptx::Function& function, const ptx::Instruction& user) {
    if (!user.meaning.is(ptx::textures)) {
      return;
    }
    const auto address = std::ranges::find_if(user.operands, &ptx::Operand::is_address);
    if (&function == functions.front() && address != user.operands.end()) {
      trace_handle(function, address->parts.at(0), seen, traits);
    } else {
      traits.has_other_handles = true;
    }
  });
}

}  // namespace hone
