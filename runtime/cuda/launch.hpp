#pragma once

#include <algorithm>
#include <array>

#include "cuda/device.hpp"
#include "model/geometry.hpp"

// Inline, so that a caller that knows a part of the geometry is left with no tests of it.
namespace hone::cuda {

inline constexpr int portable_cluster_blocks = 8;

/// The part of launch() for a geometry that overlaps, or has an Extra or attributes.
[[nodiscard, gnu::hot]] inline CUresult launch_with_more(CUlaunchConfig config, CUfunction function,
                                                         const Geometry& geometry, void** arguments,
                                                         void** packed) {
  std::array<CUlaunchAttribute, 3> attributes;
  const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
    config.attrs = attributes.data();
    return (attributes.at(config.numAttrs++) = {.id = id}).value;
  };
  // In a graph it would make an edge of another kind than the application expects.
  if (geometry.overlaps && !is_captured(config.hStream)) {
    add(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
        .programmaticStreamSerializationAllowed = 1;
  }
  const auto& [is_cooperative, x, y, z] = geometry.attributes;
  if (is_cooperative) {
    add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
  }
  if (geometry.attributes.has_cluster()) {
    add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {x, y, z};
  }
  if (x * y * z > portable_cluster_blocks) {
    // If the GPU has no such clusters, the launch says so.
    driver().function_set_attribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                    1);
  }
  if (!geometry.extra) {
    return driver().launch(&config, function, arguments, packed);
  }
  const auto& [position, threads] = *geometry.extra;
  if (position > Extra::last_position || packed != nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  const auto narrow = [](std::int64_t size) { return static_cast<std::uint32_t>(size); };
  std::array sizes{narrow(threads.x), narrow(threads.y), narrow(threads.z)};
  static_assert(sizeof sizes == Extra::bytes);
  std::array<void*, Extra::last_position + 1> all;
  *std::copy_n(arguments, position, all.begin()) = sizes.data();
  return driver().launch(&config, function, all.data(), nullptr);
}

/// The kernel's values are in one of `arguments` and `packed`, which is cuLaunchKernel's `extra`. A
/// geometry with an Extra needs the former.
[[nodiscard]] inline CUresult launch(const Driver& api, CUfunction function,
                                     const Geometry& geometry, CUstream stream, void** arguments,
                                     void** packed = nullptr) {
  const auto& [grid, block, shared, carveout, overlaps, extra, attributes] = geometry;
  const auto narrow = [](auto size) { return static_cast<unsigned>(size); };
  // The driver takes less time over this call than over cuLaunchKernel.
  const CUlaunchConfig config{narrow(grid.x),  narrow(grid.y),  narrow(grid.z), narrow(block.x),
                              narrow(block.y), narrow(block.z), narrow(shared), stream};
  return overlaps || extra || !attributes.empty()
             ? launch_with_more(config, function, geometry, arguments, packed)
             : api.launch(&config, function, arguments, packed);
}

}  // namespace hone::cuda
