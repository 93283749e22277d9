#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/editing.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {

/// Gives the kernel one more parameter, the launch's direction. Unless that is 0, the blocks that
/// start first do the work of the grid's last.
void reverse_blocks(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  if (!arguments.empty()) {
    throw CompileError("reverse-blocks takes no arguments");
  }
  if (analyze_independence(module, kernel) < Independence::blocks) {
    throw CompileError("the kernel's blocks may depend on their order");
  }
  add_parameter(module, kernel, {.qualifiers = {{".param"}, {".u32"}}, .name = "hone_direction"});
  std::map<std::string, Operand> replacements;
  Body body;
  emit(body, R"(
      .reg .b32 %hone_direction, %hone_last;
      .reg .pred %hone_is_reversed;
      ld.param.u32 %hone_direction, [hone_direction];
      setp.ne.u32 %hone_is_reversed, %hone_direction, 0;)");
  for (const char side : {'x', 'y', 'z'}) {
    replacements[cat("%ctaid.", side)] = {.text = cat("%hone_block_", side)};
    emit(body, R"(
        .reg .b32 %hone_block_{0};
        mov.u32 %hone_block_{0}, %ctaid.{0};
        mov.u32 %hone_last, %nctaid.{0};
        sub.u32 %hone_last, %hone_last, 1;
        @%hone_is_reversed sub.u32 %hone_block_{0}, %hone_last, %hone_block_{0};)",
         side);
  }
  replace_operands(kernel.body, replacements);
  kernel.body.insert(kernel.body.begin(), body.begin(), body.end());
}

}  // namespace hone::ptx
