#pragma once

#include <algorithm>
#include <array>

#include "cuda/device.hpp"
#include "model/geometry.hpp"

// Inline, so that a caller that knows a part of the geometry is left with no tests of it.
namespace hone::cuda {

inline constexpr int portable_cluster_blocks = 8;

/// The part of launch() for a geometry that overlaps, adds arguments or has attributes.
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
  if (!geometry.adds_arguments()) {
    return driver().launch(&config, function, arguments, packed);
  }
  const std::uint32_t own = geometry.extra ? geometry.extra->position : *geometry.direction;
  if (own > Extra::last_position || packed != nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  std::array<void*, Extra::last_position + 2> all;
  void** added = std::copy_n(arguments, own, all.data());
  std::array<std::uint32_t, 3> sizes;
  static_assert(sizeof sizes == Extra::bytes);
  if (geometry.extra) {
    const auto narrow = [](std::int64_t size) { return static_cast<std::uint32_t>(size); };
    const Dim& threads = geometry.extra->threads;
    sizes = {narrow(threads.x), narrow(threads.y), narrow(threads.z)};
    *added++ = sizes.data();
  }
  if (geometry.direction) {
    // Kernels take turns with one another, since each is likely to read what the last one wrote.
    thread_local std::uint32_t is_reversed = 0;
    is_reversed ^= 1U;
    *added = &is_reversed;
  }
  return driver().launch(&config, function, all.data(), nullptr);
}

/// The kernel's values are in one of `arguments` and `packed`, which is cuLaunchKernel's `extra`. A
/// geometry that adds arguments needs the former.
[[nodiscard]] inline CUresult launch(const Driver& api, CUfunction function,
                                     const Geometry& geometry, CUstream stream, void** arguments,
                                     void** packed = nullptr) {
  const auto& [grid, block, shared, carveout, overlaps, extra, attributes, direction] = geometry;
  const auto narrow = [](auto size) { return static_cast<unsigned>(size); };
  // The driver takes less time over this call than over cuLaunchKernel.
  const CUlaunchConfig config{narrow(grid.x),  narrow(grid.y),  narrow(grid.z), narrow(block.x),
                              narrow(block.y), narrow(block.z), narrow(shared), stream};
  return overlaps || geometry.adds_arguments() || !attributes.empty()
             ? launch_with_more(config, function, geometry, arguments, packed)
             : api.launch(&config, function, arguments, packed);
}

}  // namespace hone::cuda
