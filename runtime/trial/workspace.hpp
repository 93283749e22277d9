#pragma once

#include <optional>
#include <vector>

#include "cuda/device.hpp"
#include "cuda/module.hpp"
#include "cuda/virtual_memory.hpp"
#include "trial/layout.hpp"

namespace hone {

/// A view in the worker, and where its contents before the launch are kept.
struct Area {
  View view;
  CUdeviceptr before = 0;
};

/// The memory that trials run on, at the application's own addresses: a copy in the trial worker's
/// context, or the application's memory itself.
class Workspace {
 public:
  /// Makes the context ahead of open(), and keeps it from these addresses. Makes none if they are
  /// taken.
  [[nodiscard]] static std::vector<cuda::AddressRange> make_context(
      const std::string& device_uuid, const std::vector<Extent>& extents);

  /// Nothing if the addresses are taken in this process. `reserved` is make_context()'s, if any.
  [[nodiscard]] static std::optional<Workspace> open(const std::string& device_uuid, Layout layout,
                                                     const Descriptor& snapshot,
                                                     std::vector<cuda::AddressRange> reserved);

  /// In the current context. `snapshot` must outlive it.
  Workspace(cuda::Device device, Layout layout, CUdeviceptr snapshot);

  [[nodiscard]] bool is_in_place() const { return is_in_place_; }
  [[nodiscard]] const cuda::Device& device() const { return device_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] CUstream stream() const { return stream_.get(); }
  [[nodiscard]] const std::vector<Area>& areas() const { return areas_; }

  /// Makes areas of the globals that kernels write. A program with any has just this one module.
  void adopt_globals(const cuda::Module& module);

  /// Queues the copies that put everything back as it was before the launch.
  void restore() const;

 private:
  Workspace(cuda::Device device, Layout layout, std::vector<cuda::AddressRange> ranges,
            const Descriptor& snapshot);

  void add_areas(CUdeviceptr snapshot);

  cuda::Device device_;
  Layout layout_;
  std::vector<cuda::AddressRange> ranges_;
  std::optional<cuda::AddressRange> snapshot_;
  cuda::OwnedStream stream_;
  std::vector<cuda::DeviceMemory> saved_globals_;
  std::vector<Area> areas_;
  bool is_in_place_ = false;
};

}  // namespace hone
