#include "trial/snapshot.hpp"

#include <algorithm>
#include <numeric>

#include "cuda/textures.hpp"
#include "model/measurement.hpp"
#include "support/text.hpp"
#include "trial/reach.hpp"
#include "trial/values.hpp"

namespace hone {
namespace {

// Not zero, so that a stray write of zeros shows.
constexpr unsigned char padding = 0xcd;
// An H100's context takes 550 MiB, most of it stacks for its 132 multiprocessors.
constexpr std::uint64_t context_bytes_a_multiprocessor = std::uint64_t{4} << 20;
// Any multiple of the widest number keeps a copy aligned as the original is.
constexpr std::uint64_t local_page = 256;

/// What is left of the allowance after `needed` bytes, where `reserved` are needed beside it.
std::uint64_t spare_bytes(std::uint64_t needed, std::uint64_t reserved, std::size_t max_memory) {
  const std::size_t free = cuda::free_memory();
  const std::uint64_t allowed =
      std::min(max_memory != 0 ? max_memory : free / 2, free - std::min(free, reserved));
  if (needed > allowed) {
    throw Declined::lastingly(
        cat("trials need ", byte_count(needed), " of GPU memory, but may use ", byte_count(allowed),
            "; raise HONE_MAX_MEMORY, or pass hone::span()"),
        Declined::Until::later);
  }
  return allowed - needed;
}

/// A kernel that recurses would overflow a fresh context's stack. One that allocates would find its
/// heap full, and be checked on its path for that failure alone.
ContextLimits limits_for(const Traits& traits) {
  const auto limit = [](bool is_needed, CUlimit which) {
    std::size_t value = 0;
    if (is_needed) {
      cuda::check(cuda::driver().context_limit(&value, which), "read the context's limits");
    }
    return value;
  };
  return {limit(traits.has_unbounded_stack, CU_LIMIT_STACK_SIZE),
          limit(traits.uses_context, CU_LIMIT_MALLOC_HEAP_SIZE)};
}

/// What the limits add to the memory of a fresh context.
std::uint64_t bytes_for(const ContextLimits& limits, const cuda::Device& device) {
  constexpr ContextLimits fresh{.stack_bytes = 1024, .heap_bytes = std::uint64_t{8} << 20};
  const auto excess = [](std::uint64_t bytes, std::uint64_t usual) {
    return bytes - std::min(bytes, usual);
  };
  return excess(limits.heap_bytes, fresh.heap_bytes) +
         excess(limits.stack_bytes, fresh.stack_bytes) * device.architecture.max_threads *
             device.multiprocessors;
}

/// What is to be copied, and where to.
struct Copies {
  Copies(const Call& call, const cuda::Device& device, std::uint64_t page_size) {
    if (call.baseline.traits.launches_kernels) {
      throw Declined::inherently("the kernel launches others, whose work hone cannot follow");
    }
    const Reachable reachable = find_reachable(call, device);
    extents = merged(reachable.extents);
    arrays = reachable.arrays;
    has_guesses = reachable.has_guesses;
    layout = lay_out(reachable, page_size);
    describe_values(call, layout);
    layout.limits = limits_for(call.baseline.traits);
  }

  void queue(CUdeviceptr to, CUstream stream) const {
    cuda::fill(to, padding, layout.bytes(), stream);
    for (const Extent& extent : extents) {
      cuda::copy(to + layout.offset_of(extent.address), extent.address, extent.bytes, stream);
    }
    for (const ArrayCopy& copy : arrays) {
      cuda::pack(to + layout.offset_of(copy.packed.address), copy.array, stream);
    }
  }

  [[nodiscard]] std::uint64_t array_bytes() const {
    return std::transform_reduce(arrays.begin(), arrays.end(), std::uint64_t{0}, std::plus(),
                                 [](const ArrayCopy& copy) { return copy.packed.bytes; });
  }

  std::vector<Extent> extents;
  std::vector<ArrayCopy> arrays;
  Layout layout;
  bool has_guesses = false;
};

/// Ready once the stream's work so far is done; never, if that faults.
std::shared_future<void> mark(CUstream stream) {
  auto promise = std::make_unique<std::promise<void>>();
  std::shared_future<void> done = promise->get_future();
  const auto fulfil = [](void* given) {
    std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(given))->set_value();
  };
  cuda::check(cuda::driver().launch_host_function(stream, fulfil, promise.get()),
              "mark the snapshot");
  (void)promise.release();  // NOLINT(bugprone-unused-return-value): fulfil owns it
  return done;
}

}  // namespace

Filling::~Filling() {
  // To unmap under a running copy would fault in the application's context.
  if (!wait({deadline_in(Seconds(2))})) {
    mapping_.abandon();
  }
}

bool Filling::is_full() const { return done_.wait_for(Seconds(0)) == std::future_status::ready; }

bool Filling::wait(const Patience& patience) const { return patience.sees_ready(done_); }

std::size_t memory_beside_application(std::size_t max_memory) {
  return max_memory != 0 ? max_memory : cuda::free_memory() / 8 + 1;
}

StartedSnapshot start_snapshot(const Call& call, const cuda::Device& device,
                               std::size_t max_memory) {
  const Copies copies(call, device, cuda::page_size(device.handle));
  const std::uint64_t bytes = copies.layout.bytes();
  // The worker makes a context, and a second copy to run on.
  StartedSnapshot started{
      {copies.layout,
       {},
       spare_bytes(2 * bytes + copies.array_bytes() + bytes_for(copies.layout.limits, device),
                   context_bytes_a_multiprocessor * device.multiprocessors, max_memory)}};
  if (bytes == 0) {
    return started;
  }
  auto mapping = cuda::AddressRange::anywhere(bytes);
  const cuda::Block block = cuda::create_block(device.handle, bytes);
  mapping.map(mapping.address(), bytes, block, device.handle);
  started.snapshot.memory = cuda::export_block(block);
  try {
    copies.queue(mapping.address(), call.shape.stream);
    auto done = mark(call.shape.stream);
    if (copies.has_guesses) {
      cuda::synchronize(call.shape.stream);
    }
    started.filling = std::make_shared<const Filling>(std::move(mapping), std::move(done));
  } catch (const Error&) {
    cuda::driver().stream_synchronize(call.shape.stream);  // before the mapping goes
    throw;
  }
  return started;
}

Snapshot take_snapshot(const Call& call, const cuda::Device& device, std::size_t max_memory) {
  StartedSnapshot started = start_snapshot(call, device, max_memory);
  cuda::synchronize(call.shape.stream);
  return std::move(started.snapshot);
}

LocalSnapshot take_local_snapshot(const Call& call, const cuda::Device& device,
                                  std::size_t max_memory) {
  // Work on other streams could write what the trials put back.
  cuda::check(cuda::driver().context_synchronize(), "finish the GPU's work");
  const Copies copies(call, device, local_page);
  const std::uint64_t bytes = copies.layout.bytes();
  LocalSnapshot snapshot{copies.layout, {}, spare_bytes(bytes, 0, max_memory)};
  drop_padding(snapshot.layout);
  if (bytes != 0) {
    snapshot.memory = cuda::allocate(bytes);
    copies.queue(snapshot.memory.get(), call.shape.stream);
    cuda::synchronize(call.shape.stream);
  }
  return snapshot;
}

}  // namespace hone
