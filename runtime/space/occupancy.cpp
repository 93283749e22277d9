#include "space/occupancy.hpp"

#include <cuda_occupancy.h>

#include "support/text.hpp"

namespace hone {
namespace {

constexpr int most_registers = 255;
constexpr int fewest_registers = 32;

cudaOccDeviceProp properties(const Architecture& architecture) {
  cudaOccDeviceProp device;
  device.computeMajor = architecture.capability / 10;
  device.computeMinor = architecture.capability % 10;
  device.maxThreadsPerBlock = max_block_threads;
  device.maxThreadsPerMultiprocessor = architecture.max_threads;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = warp_size;
  device.sharedMemPerBlock = std::size_t{48} * 1024;
  device.sharedMemPerMultiprocessor = architecture.shared_bytes;
  device.sharedMemPerBlockOptin = architecture.max_block_shared_bytes;
  device.reservedSharedMemPerBlock = architecture.reserved_shared_bytes;
  device.numSms = 1;
  return device;
}

}  // namespace

Occupancy occupancy(const Architecture& architecture, const Resources& resources,
                    std::int64_t threads, std::uint64_t dynamic_shared_bytes) {
  Occupancy found{.max_warps = architecture.max_threads / static_cast<int>(warp_size)};
  if (resources.shared_bytes + dynamic_shared_bytes > architecture.max_block_shared_bytes) {
    found.limits = {"shared memory"};
    return found;
  }
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = max_block_threads;
  function.numRegs = resources.registers;
  function.sharedSizeBytes = resources.shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = architecture.max_block_shared_bytes - resources.shared_bytes;
  cudaOccDeviceProp device = properties(architecture);
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const auto calculate = [&] {
    return cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state,
                                                   static_cast<int>(threads), dynamic_shared_bytes);
  };
  if (calculate() != CUDA_OCC_SUCCESS) {
    // The header is older than the GPU, and these are the latest rules that every header has.
    device.computeMajor = 9;
    device.computeMinor = 0;
    calculate();
  }
  found.blocks = result.activeBlocksPerMultiprocessor;
  found.warps = found.blocks * static_cast<int>((threads + warp_size - 1) / warp_size);
  for (const auto& [limit, name] :
       {std::pair(OCC_LIMIT_WARPS, "warps"), std::pair(OCC_LIMIT_REGISTERS, "registers"),
        std::pair(OCC_LIMIT_SHARED_MEMORY, "shared memory"),
        std::pair(OCC_LIMIT_BLOCKS, "blocks")}) {
    // At full occupancy, to use less of anything else would gain nothing.
    if ((result.limitingFactors & limit) != 0 &&
        (limit == OCC_LIMIT_WARPS || (result.limitingFactors & OCC_LIMIT_WARPS) == 0)) {
      found.limits.emplace_back(name);
    }
  }
  return found;
}

std::vector<int> register_steps(const Architecture& architecture, Resources resources,
                                std::int64_t threads, std::uint64_t dynamic_shared_bytes) {
  std::vector<int> steps;
  int blocks = 0;
  for (int registers = most_registers; registers >= fewest_registers; --registers) {
    resources.registers = registers;
    if (const int fit = occupancy(architecture, resources, threads, dynamic_shared_bytes).blocks;
        fit > blocks) {
      steps.push_back(registers);
      blocks = fit;
    }
  }
  return steps;
}

std::string launch_obstacle(const Architecture& architecture, int multiprocessors,
                            const Build& build, const Geometry& geometry) {
  const std::int64_t threads = geometry.block.count();
  const std::uint64_t shared = build.resources.shared_bytes + geometry.shared_bytes;
  if (const auto& required = build.traits.required_block; required && geometry.block != *required) {
    return cat("the block is ", to_string(geometry.block), ", but the kernel requires ",
               to_string(*required), ". Give grid() that block, or use threads()");
  }
  if (threads > build.traits.max_threads) {
    return cat("the block has ", threads, " threads, but the kernel's launch bounds allow ",
               build.traits.max_threads);
  }
  if (shared > architecture.max_block_shared_bytes) {
    return cat("a block needs ", shared, " bytes of shared memory, but the GPU allows ",
               architecture.max_block_shared_bytes);
  }
  const std::int64_t resident =
      occupancy(architecture, build.resources, threads, geometry.shared_bytes).blocks;
  if (resident == 0) {
    return cat(threads, " threads of ", build.resources.registers,
               " registers do not fit in a multiprocessor");
  }
  if (!fits_within(geometry.grid, max_grid)) {
    return cat("the grid is ", to_string(geometry.grid), " blocks, but at most ",
               to_string(max_grid), " can be launched");
  }
  // Only the driver knows the registers of a build that is PTX.
  if (geometry.attributes.is_cooperative && !build.is_ptx &&
      geometry.grid.count() > resident * multiprocessors) {
    return too_many_to_cooperate(geometry, resident * multiprocessors);
  }
  return {};
}

}  // namespace hone
