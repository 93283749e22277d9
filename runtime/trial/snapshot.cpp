#include "trial/snapshot.hpp"

#include <algorithm>

#include "cuda/virtual_memory.hpp"
#include "model/measurement.hpp"
#include "support/text.hpp"
#include "trial/reach.hpp"

namespace hone {
namespace {

// Not zero, so that a stray write of zeros shows.
constexpr unsigned char padding = 0xcd;
// An H100's context takes 550 MiB, most of it stacks for its 132 multiprocessors.
constexpr std::uint64_t context_bytes_a_multiprocessor = std::uint64_t{4} << 20;

std::uint64_t allowance(const cuda::Device& device, std::size_t max_memory) {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cuda::driver().memory_info(&free, &total), "read the GPU's free memory");
  const std::uint64_t context = context_bytes_a_multiprocessor * device.multiprocessors;
  return std::min(max_memory != 0 ? max_memory : free / 2, free - std::min(free, context));
}

void describe_values(const Call& call, Layout& layout) {
  for (const PassedArgument& argument : call.arguments) {
    layout.arguments.push_back(argument.bytes);
  }
  layout.globals = call.globals;
  for (const Global& global : call.baseline.globals) {
    if (global.written) {
      const auto named = std::ranges::find(call.signature.globals, global.name, &Named::name);
      const bool is_typed = named != call.signature.globals.end();
      layout.written_globals.push_back(
          {global.name, call.signature.runs(is_typed ? named->type : unknown_type)});
    }
  }
}

}  // namespace

Snapshot take_snapshot(const Call& call, const cuda::Device& device, std::size_t max_memory) {
  if (call.baseline.traits.uses_textures) {
    throw Declined("the kernel uses textures or surfaces, which trials cannot have a copy of");
  }
  const Reachable reachable = find_reachable(call, device);
  Snapshot snapshot{lay_out(reachable, cuda::page_size(device.handle))};
  Layout& layout = snapshot.layout;
  describe_values(call, layout);

  // The worker makes a second copy, to run on.
  const std::uint64_t needed = 2 * layout.bytes();
  const std::uint64_t allowed = allowance(device, max_memory);
  if (needed > allowed) {
    throw Declined(cat("trials need ", byte_count(needed), " of GPU memory, but may use ",
                       byte_count(allowed), "; raise HONE_MAX_MEMORY, or pass hone::span()"),
                   Declined::Until::later);
  }
  snapshot.spare_bytes = allowed - needed;
  if (needed == 0) {
    return snapshot;
  }

  CUstream stream = call.shape.stream;
  auto copy = cuda::AddressRange::anywhere(layout.bytes());
  const cuda::Block block = cuda::create_block(device.handle, layout.bytes());
  copy.map(copy.address(), layout.bytes(), block, device.handle);
  try {
    cuda::fill(copy.address(), padding, layout.bytes(), stream);
    for (const Extent& extent : merged(reachable.extents)) {
      cuda::copy(copy.address() + layout.offset_of(extent.address), extent.address, extent.bytes,
                 stream);
    }
  } catch (const Error&) {
    // To unmap under a running copy would fault in the application's context.
    cuda::driver().stream_synchronize(stream);
    throw;
  }
  cuda::synchronize(stream);
  snapshot.memory = cuda::export_block(block);
  return snapshot;
}

}  // namespace hone
