#include "hone/error.hpp"
#include "model/mapping.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Takes {blocks, width}. Each real block runs so many of the call's in turn, which are neighbours
/// in x and are `width` threads across. The kernel gets the launch's Extra as one more parameter.
void merge_blocks(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  if (arguments.size() != 2 ||
      !lies_in({arguments[0], arguments[1]}, {Mapping::max_lanes, max_block.x})) {
    throw CompileError("merge-blocks takes up to 16 blocks, and their width");
  }
  if (!takes_turns(analyze_turns(module, kernel), arguments[1])) {
    throw CompileError("the kernel's blocks cannot take turns");
  }
  add_extra_parameter(module, kernel);
  Body own = std::move(kernel.body);
  replace_operands(
      own, {{"%ctaid.x", {.text = "%hone_block"}}, {"%nctaid.x", {.text = "%hone_blocks"}}});
  jump_in_place_of_leaving(own, "$hone_next_block");
  Body& body = kernel.body = {};
  emit(body, R"(
      .reg .b32 %hone_block, %hone_blocks, %hone_last_block;
      .reg .pred %hone_has_more;
      ld.param.u32 %hone_blocks, [hone_threads];
      div.u32 %hone_blocks, %hone_blocks, {1};
      mov.u32 %hone_block, %ctaid.x;
      mul.lo.u32 %hone_block, %hone_block, {0};
      add.u32 %hone_last_block, %hone_block, {0};
      min.u32 %hone_last_block, %hone_last_block, %hone_blocks;
      $hone_block:
      .pragma "nounroll";)",
       arguments[0], arguments[1]);
  std::ranges::move(own, std::back_inserter(body));
  // The next block must not write to shared memory while a thread of this one still reads it.
  emit(body, R"(
      $hone_next_block:
      add.u32 %hone_block, %hone_block, 1;
      setp.lt.u32 %hone_has_more, %hone_block, %hone_last_block;
      @!%hone_has_more ret;
      {}
      bra $hone_block;)",
       shared_variables(module).empty() ? "" : "bar.sync 0;");
  divide_by_constants(kernel);
}

}  // namespace hone::ptx
