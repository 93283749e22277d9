#include "trial/workspace.hpp"

#include <algorithm>

#include "hone/error.hpp"

namespace hone {

std::optional<Workspace> Workspace::open(const std::string& device_uuid, Layout layout,
                                         const Descriptor& snapshot) {
  const auto devices = cuda::devices();
  const auto device = std::ranges::find(devices, device_uuid, &cuda::Device::uuid);
  if (device == devices.end()) {
    throw Error("the worker cannot see the application's GPU");
  }
  // A context takes addresses of its own, so these come first.
  std::vector<cuda::AddressRange> segments;
  for (const Extent& segment : layout.segments) {
    auto range = cuda::AddressRange::at(segment.address, segment.bytes);
    if (!range) {
      return std::nullopt;
    }
    segments.push_back(std::move(*range));
  }
  cuda::use_primary_context(device->handle);
  return Workspace(*device, std::move(layout), std::move(segments), snapshot);
}

Workspace::Workspace(cuda::Device device, Layout layout, std::vector<cuda::AddressRange> segments,
                     const Descriptor& snapshot)
    : device_(std::move(device)),
      layout_(std::move(layout)),
      segments_(std::move(segments)),
      stream_(cuda::make_stream()) {
  if (segments_.empty()) {
    return;
  }
  for (cuda::AddressRange& segment : segments_) {
    segment.map(cuda::create_block(device_.handle, segment.size()), device_.handle);
  }
  snapshot_.emplace(cuda::AddressRange::anywhere(layout_.bytes()));
  snapshot_->map(cuda::import_block(snapshot), device_.handle);
  for (const View& view : layout_.views) {
    areas_.push_back({view, snapshot_->address() + layout_.offset_of(view.extent.address)});
  }
}

void Workspace::adopt_globals(const cuda::Module& module) {
  for (const GlobalView& global : layout_.written_globals) {
    const auto address = module.find_global(global.name);
    const auto known = std::ranges::find(module.globals(), global.name, &Global::name);
    if (!address || known->size == 0) {
      continue;
    }
    View view{.extent = {*address, known->size}, .label = global.name};
    if (size_of(global.element) == known->size) {
      view.element = global.element;
    }
    const CUdeviceptr saved = saved_globals_.emplace_back(cuda::allocate(known->size)).get();
    cuda::copy(saved, *address, known->size, stream());
    areas_.push_back({std::move(view), saved});
  }
}

void Workspace::restore() const {
  for (const cuda::AddressRange& segment : segments_) {
    cuda::copy(segment.address(), snapshot_->address() + layout_.offset_of(segment.address()),
               segment.size(), stream());
  }
  for (std::size_t i = layout_.views.size(); i < areas_.size(); ++i) {
    const Extent& extent = areas_[i].view.extent;
    cuda::copy(extent.address, areas_[i].before, extent.bytes, stream());
  }
}

}  // namespace hone
