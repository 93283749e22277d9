#include "standin/launch/execution.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "standin/api.hpp"
#include "standin/host/grid.hpp"
#include "standin/memory/address_space.hpp"
#include "standin/memory/memory.hpp"

namespace standin {
namespace {

// The host code has one copy of each global, so a module's values visit it for the launch.
void swap_globals(const Function& function) {
  for (const HostGlobal& variable : function.host->globals) {
    const auto found = function.module->globals.find(variable.name);
    if (found != function.module->globals.end() && variable.address != nullptr) {
      std::byte* const stored = host_pointer(found->second.address);
      std::swap_ranges(stored, stored + std::min(variable.bytes, found->second.bytes),
                       static_cast<std::byte*>(variable.address));
    }
  }
}

/// All that can be written from the first pointer to non-const on.
std::span<float> output_of(const Function& function, void** arguments) {
  const auto& parameters = function.host->parameters;
  const auto output = std::ranges::find(parameters, true, &HostParameter::output);
  if (output == parameters.end()) {
    unsupported("a rule spoils the output of " + function.name + ", which has no output argument");
  }
  const auto address = *static_cast<CUdeviceptr*>(arguments[output - parameters.begin()]);
  return {reinterpret_cast<float*>(host_pointer(address)),
          accessible_bytes(address, CU_MEM_ACCESS_FLAGS_PROT_READWRITE) / sizeof(float)};
}

// Only the changes tell where the output ends: in a trial, one mapping holds several buffers.
CUresult spoil(std::span<float> output, const std::vector<float>& before, const Effects& effects) {
  float* end = nullptr;
  for (std::size_t i = 0; i < output.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what matters.
    if (std::memcmp(&output[i], &before[i], sizeof(float)) != 0) {
      end = &output[i] + 1;
      if (effects.error != 0) {
        output[i] = static_cast<float>(output[i] * (1 + effects.error));
      }
      if (effects.flush && std::fpclassify(output[i]) == FP_SUBNORMAL) {
        output[i] = 0;
      }
    }
  }
  if (effects.stray && end != nullptr) {
    const auto address = reinterpret_cast<CUdeviceptr>(end);
    if (address % page_bytes == 0 && accessible_bytes(address) == 0) {
      return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    std::memset(end, 0x5a, sizeof(float));
  }
  return CUDA_SUCCESS;
}

}  // namespace

CUresult execute(const Function& function, Dim3 grid, Dim3 block, unsigned shared_bytes,
                 void** arguments, const Effects& effects) {
  if (effects.trap) {
    return CUDA_ERROR_LAUNCH_FAILED;
  }
  const bool spoiled = effects.error != 0 || effects.stray || effects.flush;
  const std::span<float> output = spoiled ? output_of(function, arguments) : std::span<float>();
  const std::vector<float> before(output.begin(), output.end());
  if (function.host->any_shape) {
    // Two threads walk memory almost in order, and still have to combine their results.
    grid = {2, 1, 1};
    block = {1, 1, 1};
  }
  swap_globals(function);
  const Outcome outcome = run_grid(*function.host, grid, block, shared_bytes, arguments);
  swap_globals(function);
  if (outcome != Outcome::done) {
    return outcome == Outcome::bad_address ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_LAUNCH_FAILED;
  }
  return spoil(output, before, effects);
}

}  // namespace standin
