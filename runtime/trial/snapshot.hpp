#pragma once

#include <cstddef>
#include <future>
#include <memory>

#include "cuda/device.hpp"
#include "cuda/virtual_memory.hpp"
#include "support/deadline.hpp"
#include "trial/call.hpp"
#include "trial/layout.hpp"

// These run in the application's context, and only read its memory. `max_memory` 0 allows half of
// what is free. They throw Declined.
namespace hone {

/// A copy of the memory that a launch can reach, as it is once the stream's work is done.
struct Snapshot {
  Layout layout;
  Descriptor memory;  ///< keeps the copy alive; none if the launch reaches no memory
  /// What is left of the allowance for the reference outputs.
  std::uint64_t spare_bytes = 0;
};

/// The application's mapping of a snapshot, which must stay until the stream has filled it.
class Filling {
 public:
  Filling(cuda::AddressRange mapping, std::shared_future<void> done)
      : mapping_(std::move(mapping)), done_(std::move(done)) {}
  Filling(const Filling&) = delete;
  Filling& operator=(const Filling&) = delete;
  ~Filling();

  [[nodiscard]] bool is_full() const;
  /// False if patience ends first. It makes no call to the driver.
  [[nodiscard]] bool wait(const Patience& patience) const;

 private:
  cuda::AddressRange mapping_;
  std::shared_future<void> done_;
};

struct StartedSnapshot {
  Snapshot snapshot;
  std::shared_ptr<const Filling> filling;  ///< null if the launch reaches no memory
};

/// For trials that the application has not asked for, and beside which it goes on allocating:
/// `max_memory`, or if that is 0, an eighth of what is free.
[[nodiscard]] std::size_t memory_beside_application(std::size_t max_memory);

/// Queues the copies in the call's stream.
[[nodiscard]] StartedSnapshot start_snapshot(const Call& call, const cuda::Device& device,
                                             std::size_t max_memory);
/// Waits for them too.
[[nodiscard]] Snapshot take_snapshot(const Call& call, const cuda::Device& device,
                                     std::size_t max_memory);

/// For trials on the application's own memory. The layout has no padding.
struct LocalSnapshot {
  Layout layout;
  cuda::DeviceMemory memory;
  std::uint64_t spare_bytes = 0;
};

[[nodiscard]] LocalSnapshot take_local_snapshot(const Call& call, const cuda::Device& device,
                                                std::size_t max_memory);

}  // namespace hone
