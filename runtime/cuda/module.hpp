#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/handles.hpp"
#include "cuda/launch.hpp"
#include "model/build.hpp"
#include "model/geometry.hpp"

namespace hone::cuda {

/// A Build in the current context. Loading and unloading wait for running kernels.
class Module {
 public:
  explicit Module(const Build& build);

  /// Null if there is no such kernel. It may use all the shared memory that the GPU allows.
  [[nodiscard]] CUfunction find_function(const std::string& symbol) const;
  [[nodiscard]] CUfunction function(const std::string& symbol) const;

  /// By its name in the source.
  [[nodiscard]] std::optional<CUdeviceptr> find_global(const std::string& name) const;
  /// Also one that is not the user's.
  [[nodiscard]] std::optional<CUdeviceptr> find_symbol(const std::string& symbol) const;
  [[nodiscard]] const std::vector<Global>& globals() const { return globals_; }

  /// Passes over the values of globals that this module lacks.
  void set_globals(const std::vector<GlobalValue>& values, CUstream stream) const;

  void abandon() { handle_.abandon(); }

 private:
  Owned<CUmodule, &Driver::module_unload> handle_;
  std::vector<Global> globals_;
};

/// It lasts for all later launches of the function. -1 leaves it to the driver.
void set_carveout(CUfunction function, int percent);

/// How many of the geometry's blocks the current GPU can run at once.
[[nodiscard]] std::int64_t resident_blocks(CUfunction function, const Geometry& geometry);

}  // namespace hone::cuda
