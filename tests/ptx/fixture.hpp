#pragma once

#include <gmock/gmock.h>

#include "compile/assembly.hpp"
#include "compile/fixture.hpp"
#include "compile/invocation.hpp"
#include "hone/error.hpp"
#include "support/settings.hpp"

namespace hone::test {

/// Each thread notes its block's shape, as 80402 for 8 x 4 x 2.
inline constexpr const char* shape_source = R"(
    extern "C" __global__ void k(int* out) {
      out[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] =
          blockDim.x * 10000 + blockDim.y * 100 + blockDim.z;
    })";

inline PassStep folded(std::int64_t x, std::int64_t y = 1, std::int64_t z = 1) {
  return {"fold-block", {x, y, z}};
}

/// As nvrtc(), with the nvcc that hone finds, if there is one.
inline const cuda::Nvrtc& with_nvcc() {
  static const Settings settings = configure({}).settings;
  static const cuda::Nvrtc loaded = cuda::load_nvrtc(settings.nvrtc, 0, settings.nvcc);
  return loaded;
}

/// Both stages, in this process.
inline Build build_through_ptx(const std::string& text, const Recipe& recipe,
                               const std::string& arch = "sm_80") {
  const Build first = hone::compile(nvrtc(), text_source(text), ptx_recipe(recipe),
                                    ptx_target(nvrtc().toolchain, arch));
  return assemble(nvrtc(), {std::string(as_text(first.image)), first.symbol, recipe.passes,
                            recipe.options, arch});
}

inline auto refuses(const std::string& words) {
  return testing::ThrowsMessage<CompileError>(testing::HasSubstr(words));
}

}  // namespace hone::test
