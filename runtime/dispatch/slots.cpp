#include "dispatch/slots.hpp"

#include "cuda/device.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {

void launch(const Plan& plan, const ShapeData& shape, void** arguments) {
  const Geometry geometry = geometry_for(shape, plan.block);
  if (!fits_within(geometry.grid, max_grid)) {
    throw ArgumentError(cat(plan.report.kernel, " cannot be launched: the grid is ",
                            to_string(geometry.grid), " blocks, but at most ", to_string(max_grid),
                            " can be"));
  }
  std::atomic<bool>& is_captured = plan.entry.loaded->is_captured;
  if (shape.stream != nullptr && !is_captured.load(std::memory_order_relaxed) &&
      cuda::is_capturing(shape.stream)) {
    is_captured = true;
  }
  const CUresult result =
      plan.modules->launch(cuda::driver(), plan.entry, geometry, shape.stream, arguments);
  if (result != CUDA_SUCCESS) {
    cuda::fail(result, cat("launch ", plan.report.kernel, " with ", to_string(geometry.grid),
                           " blocks of ", to_string(geometry.block), " threads and ",
                           geometry.shared_bytes, " shared bytes")
                           .c_str());
  }
}

}  // namespace hone
