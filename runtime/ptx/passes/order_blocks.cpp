#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Blocks start row by row. This has them walk down bands of {rows} rows, column by column, so that
/// those which run together are a patch of the grid and share more of the L2 cache.
void order_blocks(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  if (arguments.size() != 1 || arguments[0] < 2 || arguments[0] > max_band_rows) {
    throw CompileError("order-blocks takes a band's rows, from 2 to 64");
  }
  if (analyze_independence(module, kernel) < Independence::blocks) {
    throw CompileError("the kernel's blocks may depend on their order");
  }
  replace_operands(kernel.body,
                   {{"%ctaid.x", {.text = "%hone_column"}}, {"%ctaid.y", {.text = "%hone_row"}}});
  // The last band may have fewer rows. In a grid so wide that a band would overflow, each has one.
  Body body;
  emit(body, R"(
      .reg .b32 %hone_column, %hone_row;
      {{
      .reg .b32 %across, %down, %rows, %above, %top, %place;
      .reg .pred %fits;
      mov.u32 %hone_column, %ctaid.x;
      mov.u32 %hone_row, %ctaid.y;
      mov.u32 %across, %nctaid.x;
      mov.u32 %down, %nctaid.y;
      setp.le.u32 %fits, %across, {1};
      rem.u32 %above, %hone_row, {0};
      selp.b32 %above, %above, 0, %fits;
      sub.u32 %top, %hone_row, %above;
      sub.u32 %rows, %down, %top;
      min.u32 %rows, %rows, {0};
      selp.b32 %rows, %rows, 1, %fits;
      mad.lo.u32 %place, %above, %across, %hone_column;
      div.u32 %hone_column, %place, %rows;
      rem.u32 %above, %place, %rows;
      add.u32 %hone_row, %top, %above;
      }})",
       arguments[0], UINT32_MAX / arguments[0]);
  kernel.body.insert(kernel.body.begin(), body.begin(), body.end());
  divide_by_constants(kernel);
}

}  // namespace hone::ptx
