#include "hone/error.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Gives the kernel {threads, blocks, registers} in place of its own __launch_bounds__ and
/// __maxnreg__. Each is 0 for no bound.
void set_bounds(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  constexpr std::array names{".maxntid", ".minnctapersm", ".maxnreg"};
  if (arguments.size() != names.size() || std::ranges::min(arguments) < 0) {
    throw CompileError("set-bounds takes counts of threads, blocks and registers");
  }
  const bool requires_block = find_directive(kernel.directives, ".reqntid") != nullptr;
  for (std::size_t i = requires_block ? 1 : 0; i < names.size(); ++i) {
    std::erase_if(kernel.directives, [&](const Directive& own) { return own.name == names.at(i); });
    if (arguments[i] != 0) {
      kernel.directives.push_back({names.at(i), {Operand::number(arguments[i])}});
    }
  }
}

}  // namespace hone::ptx
