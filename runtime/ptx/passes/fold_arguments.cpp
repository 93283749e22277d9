#include "ptx/known_loads.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Takes {position, offset, size, bits} for each number in the parameters that is to be a constant.
/// The launch still passes it, so any use that is not a plain load stays right.
void fold_arguments(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  const KnownBytes known = known_bytes(arguments, [&](std::size_t position) {
    return position < kernel.parameters.size() ? kernel.parameters[position].size() : 0;
  });
  fold_loads(kernel, known, [&](const Instruction& instruction) {
    return as_parameter_load(kernel, instruction);
  });
}

}  // namespace hone::ptx
