#include "trial/workspace.hpp"

#include <algorithm>

#include "hone/error.hpp"

namespace hone {

namespace {

using Ranges = std::vector<cuda::AddressRange>;

cuda::Device find_device(const std::string& uuid) {
  const auto devices = cuda::devices();
  const auto device = std::ranges::find(devices, uuid, &cuda::Device::uuid);
  return device != devices.end()
             ? *device
             : throw UnavailableError("the worker cannot see the application's GPU");
}

/// A context takes addresses of its own, so this is best done before there is one.
std::optional<Ranges> reserve(const std::vector<Extent>& sorted, Ranges reserved) {
  const std::vector<Extent> wanted = whole_pages(sorted, cuda::address_alignment);
  const auto extent_of = [](const auto& range) { return Extent{range.address(), range.size()}; };
  if (std::ranges::equal(wanted, reserved, {}, {}, extent_of)) {
    return reserved;
  }
  reserved.clear();
  for (const Extent& extent : wanted) {
    auto range = cuda::AddressRange::at(extent.address, extent.bytes);
    if (!range) {
      return std::nullopt;
    }
    reserved.push_back(std::move(*range));
  }
  return reserved;
}

void adopt(const ContextLimits& limits) {
  for (const auto& [which, bytes] : {std::pair(CU_LIMIT_STACK_SIZE, limits.stack_bytes),
                                     std::pair(CU_LIMIT_MALLOC_HEAP_SIZE, limits.heap_bytes)}) {
    if (bytes != 0) {
      cuda::check(cuda::driver().context_set_limit(which, bytes),
                  "give the trials the application's stack and heap");
    }
  }
}

}  // namespace

Ranges Workspace::make_context(const std::string& device_uuid, const std::vector<Extent>& extents) {
  const cuda::Device device = find_device(device_uuid);
  auto ranges = reserve(merged(extents), {});
  if (!ranges) {
    return {};
  }
  cuda::use_primary_context(device.handle);
  return std::move(*ranges);
}

std::optional<Workspace> Workspace::open(const std::string& device_uuid, Layout layout,
                                         const Descriptor& snapshot, Ranges reserved) {
  const cuda::Device device = find_device(device_uuid);
  auto ranges = reserve(layout.segments, std::move(reserved));
  if (!ranges) {
    return std::nullopt;
  }
  cuda::use_primary_context(device.handle);
  adopt(layout.limits);
  return Workspace(device, std::move(layout), std::move(*ranges), snapshot);
}

Workspace::Workspace(cuda::Device device, Layout layout, std::vector<cuda::AddressRange> ranges,
                     const Descriptor& snapshot)
    : device_(std::move(device)),
      layout_(std::move(layout)),
      ranges_(std::move(ranges)),
      stream_(cuda::make_stream()) {
  if (ranges_.empty()) {
    return;
  }
  for (const Extent& segment : layout_.segments) {
    // GPU memory in its place would mislead the times.
    const auto create = std::ranges::count(layout_.pinned, segment) != 0 ? cuda::create_host_block
                                                                         : cuda::create_block;
    std::ranges::find_if(ranges_, [&](const auto& range) {
      return range.holds(segment.address);
    })->map(segment.address, segment.bytes, create(device_.handle, segment.bytes), device_.handle);
  }
  snapshot_.emplace(cuda::AddressRange::anywhere(layout_.bytes()));
  // A variant that could write to it would spoil every later trial.
  snapshot_->map(snapshot_->address(), layout_.bytes(), cuda::import_block(snapshot),
                 device_.handle, CU_MEM_ACCESS_FLAGS_PROT_READ);
  add_areas(snapshot_->address());
}

Workspace::Workspace(cuda::Device device, Layout layout, CUdeviceptr snapshot)
    : device_(std::move(device)),
      layout_(std::move(layout)),
      stream_(cuda::make_stream()),
      is_in_place_(true) {
  add_areas(snapshot);
}

void Workspace::add_areas(CUdeviceptr snapshot) {
  for (const View& view : layout_.views) {
    areas_.push_back({view, snapshot + layout_.offset_of(view.extent.address)});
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
  // In place, the rest of a page is somebody else's.
  for (std::size_t i = 0; !is_in_place_ && i < layout_.segments.size(); ++i) {
    const Extent& segment = layout_.segments[i];
    cuda::copy(segment.address, snapshot_->address() + layout_.offset_of(segment.address),
               segment.bytes, stream());
  }
  for (std::size_t i = is_in_place_ ? 0 : layout_.views.size(); i < areas_.size(); ++i) {
    const Extent& extent = areas_[i].view.extent;
    cuda::copy(extent.address, areas_[i].before, extent.bytes, stream());
  }
}

}  // namespace hone
