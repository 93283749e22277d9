#pragma once

#include <functional>
#include <vector>

#include "cuda/textures.hpp"
#include "cuda/virtual_memory.hpp"
#include "trial/layout.hpp"

// Trials get textures under the application's own handles, so no value that holds one changes.
// An array has no address, so a packed copy stands for it in the snapshot, where it is restored,
// perturbed and compared like any other memory.
namespace hone {

/// Finds a launch's textures and surfaces, in the application's context.
class TextureFinder {
 public:
  TextureFinder(Reachable& found, CUdevice device) : found_(found), device_(device) {}

  /// Makes linear memory part of the snapshot. False if it cannot.
  using Claim = std::function<bool(const Anchor&)>;

  /// Adds the objects that have this handle, if any, with their memory. One that the kernel may not
  /// use can have outlived that, so a guess must not touch an array. Throws Declined.
  void add(std::uint64_t handle, bool is_guess, const std::string& label, const Claim& claim);

 private:
  [[nodiscard]] std::uint64_t address_for(CUarray array, const std::string& label);

  Reachable& found_;
  CUdevice device_;
  /// They keep the packed copies' addresses apart from all others.
  std::vector<cuda::AddressRange> reserved_;
};

/// The same objects in the trial worker's context, which must have had none.
class TrialTextures {
 public:
  explicit TrialTextures(std::vector<Texture> textures);

  /// Each queues copies between the arrays and the memory that stands for them.
  void fill_all(CUstream stream) const;
  void fill_surfaces(CUstream stream) const;
  void read_surfaces(CUstream stream) const;
  [[nodiscard]] std::size_t surface_count() const { return surfaces_.size(); }

 private:
  std::vector<ArrayCopy> arrays_;
  std::vector<ArrayCopy> surfaces_;
};

}  // namespace hone
