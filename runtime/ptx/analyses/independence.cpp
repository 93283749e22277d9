#include "ptx/analyses/independence.hpp"

namespace hone {
namespace {

using ptx::is_one_of;

/// A pass replaces an index only where it is a whole operand, such as %tid.x.
bool hides_index(const ptx::Operand& operand, bool can_be_replaced) {
  const bool is_plain =
      can_be_replaced && (operand.text.ends_with(".x") || operand.text.ends_with(".y") ||
                          operand.text.ends_with(".z"));
  return !is_plain && std::ranges::any_of(operand.names(), [](std::string_view name) {
    return is_one_of(name, {"%tid", "%ntid", "%ctaid", "%nctaid"});
  });
}

Independence allowed_by(const ptx::Instruction& instruction, bool is_in_kernel) {
  const ptx::Meaning& meaning = instruction.meaning;
  // Old code reads an index as 16 bits, which no ordinary register allows.
  const bool can_be_replaced = is_in_kernel && !instruction.opcode.ends_with("16");
  // An instruction that is not known has these qualities too. What is printed or allocated would
  // come in another order.
  if (meaning.is(ptx::communicates | ptx::cluster_wide) || instruction.uses_context() ||
      std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
        return hides_index(operand, can_be_replaced);
      })) {
    return Independence::none;
  }
  // What is left of the atomics are sums from which no thread learns anything.
  const bool orders = meaning.is(ptx::orders) && !meaning.is(ptx::atomic);
  const bool ends_real_thread = !is_in_kernel && instruction.operation() == "exit";
  return orders || ends_real_thread ||
                 meaning.is(ptx::warp_wide | ptx::block_wide | ptx::grows_stack)
             ? Independence::blocks
             : Independence::threads;
}

}  // namespace

Independence independence_of(const ptx::Functions& functions) {
  const bool has_clusters =
      std::ranges::any_of(functions.front()->directives, [](const ptx::Directive& directive) {
        return directive.name.find("cluster") != std::string::npos;
      });
  Independence least = has_clusters ? Independence::none : Independence::threads;
  ptx::each_instruction(functions, [&](const auto& function, const auto& instruction) {
    least = std::min(least, allowed_by(instruction, &function == functions.front()));
  });
  return least;
}

}  // namespace hone
