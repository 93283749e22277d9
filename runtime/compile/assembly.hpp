#pragma once

#include <string>
#include <vector>

#include "cuda/nvrtc.hpp"
#include "model/build.hpp"
#include "model/source.hpp"
#include "ptx/module.hpp"

// A recipe with passes is built in two stages: source to PTX, and PTX through the passes to a
// cubin.
namespace hone {

/// The second stage's input. The PTX may come from any compiler.
struct Assembly {
  std::string ptx;
  std::string symbol;  ///< of the kernel
  std::vector<PassStep> passes;
  std::vector<std::string> options;  ///< a recipe's, of which those for ptxas count
  std::string arch;
};

/// The first stage's recipe, which is the same for recipes that differ only in the second.
[[nodiscard]] Recipe ptx_recipe(Recipe recipe);

/// Runs the passes, so that a register cap among the options holds after them as it did before.
void rewrite(ptx::Module& module, const std::string& symbol, const std::vector<PassStep>& passes,
             const std::vector<std::string>& options);

/// It runs in a compile worker. Where NVRTC is too old for the GPU, the build is PTX for the driver
/// to assemble. Throws CompileError.
[[nodiscard]] Build assemble(const cuda::Nvrtc& nvrtc, const Assembly& assembly);
[[nodiscard]] Build assemble(const cuda::Nvrtc& nvrtc, const ptx::Module& module,
                             const std::string& symbol, const std::vector<std::string>& options,
                             const std::string& arch);

}  // namespace hone
