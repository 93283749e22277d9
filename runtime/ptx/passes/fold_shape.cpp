#include "hone/error.hpp"
#include "model/geometry.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

// The functions that the kernel calls may serve other kernels too, and go on reading the registers.
namespace hone::ptx {
namespace {

Dim sizes_within(std::span<const std::int64_t> arguments, const Dim& limit, const char* pass) {
  if (arguments.size() != 3 || !lies_in({arguments[0], arguments[1], arguments[2]}, limit)) {
    throw CompileError(cat(pass, " takes three sizes, of up to ", to_string(limit)));
  }
  return {arguments[0], arguments[1], arguments[2]};
}

void fold_sizes(Function& kernel, const std::string& name, const Dim& sizes) {
  replace_operands(kernel.body, {{name + ".x", Operand::number(sizes.x)},
                                 {name + ".y", Operand::number(sizes.y)},
                                 {name + ".z", Operand::number(sizes.z)}});
  divide_by_constants(kernel);
}

}  // namespace

/// Makes blockDim the constants {x, y, z}, so the kernel is right only for blocks of that shape.
void fold_block(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  fold_sizes(kernel, "%ntid", sizes_within(arguments, max_block, "fold-block"));
}

/// The same for gridDim.
void fold_grid(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  fold_sizes(kernel, "%nctaid", sizes_within(arguments, max_grid, "fold-grid"));
}

/// Has the kernel require blocks of {x, y, z}, from which the assembler knows threadIdx's range.
void fix_block(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  const Dim block = sizes_within(arguments, max_block, "fix-block");
  check_block(kernel, block);
  require_block(kernel, block);
}

}  // namespace hone::ptx
