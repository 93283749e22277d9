#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/usage.hpp"

namespace hone::test {

inline KernelUsage untuned_usage(std::string kernel, double gpu_seconds,
                                 std::string reason = "it has used too little GPU time") {
  return {.key = "3fa9",
          .kernel = std::move(kernel),
          .source = "/src/app.cu",
          .device = "GPU A",
          .problem = "2^20 threads",
          .launches = 100,
          .gpu_seconds = gpu_seconds,
          .reason = std::move(reason)};
}

/// Its winner has run from the first launch on.
inline KernelUsage tuned_usage(std::string kernel, double gpu_seconds,
                               std::optional<double> speed_up) {
  KernelUsage usage = untuned_usage(std::move(kernel), gpu_seconds, "");
  usage.flags = "-maxrregcount=64";
  usage.speed_up = speed_up;
  usage.tuning_seconds = 1;
  usage.saved_seconds = gpu_seconds * (speed_up.value_or(1) - 1);
  return usage;
}

inline ProgramUsage program_usage(std::string path, std::vector<KernelUsage> kernels) {
  return {std::move(path), 3, 1'700'000'000, std::move(kernels)};
}

/// One kernel of each kind, and not in order.
inline ProgramUsage solver_usage() {
  KernelUsage flux = tuned_usage("flux", 12, 1.5);
  flux.with_tolerance = 1.25;
  return program_usage("/opt/solver", {untuned_usage("halo", 1, "it uses textures"), flux,
                                       untuned_usage("pack", 2, "it uses textures"),
                                       tuned_usage("update", 5, std::nullopt)});
}

/// A program with `text` in every field that can hold any.
inline ProgramUsage usage_with_text(const std::string& text) {
  std::vector kernels{untuned_usage(text, 3, text), tuned_usage(text, 2, 2),
                      untuned_usage(text, 1)};
  kernels[0].key = kernels[0].source = kernels[0].problem = kernels[1].flags = text;
  kernels[2].device = text;
  return program_usage("/opt/" + text, std::move(kernels));
}

}  // namespace hone::test
