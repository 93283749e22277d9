#include "hone/error.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Makes blockDim the constants {x, y, z}, so the kernel is right only for blocks of that shape.
/// The functions that it calls may serve other kernels too, and go on reading the register.
void fold_block(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  constexpr std::array<std::string_view, 3> registers{"%ntid.x", "%ntid.y", "%ntid.z"};
  constexpr std::int64_t most_threads = 1024;
  if (arguments.size() != registers.size() || std::ranges::min(arguments) < 1 ||
      std::ranges::max(arguments) > most_threads) {
    throw CompileError("fold-block takes a block's three sizes, each from 1 to 1024");
  }
  for (Instruction* instruction : each<Instruction>(kernel.body)) {
    for (Operand& operand : instruction->operands) {
      if (const auto* found = std::ranges::find(registers, operand.text);
          found != registers.end()) {
        operand = Operand::number(arguments[found - registers.begin()]);
      }
    }
  }
}

}  // namespace hone::ptx
