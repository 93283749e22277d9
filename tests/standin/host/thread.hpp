#pragma once

#include <cstdint>

// What a kernel that runs on the host sees of its launch. One thread runs at a time.
namespace standin {

struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

struct Position {
  Dim3 grid_size;
  Dim3 block_size;
  Dim3 block;
  Dim3 thread;
  /// The block's next thread to start; past its last plane when all have started.
  Dim3 next;
};
inline constinit Position position;

/// Makes the next thread of the block the running one, if there is one left.
inline bool start_next_thread() {
  Dim3& next = position.next;
  if (next.z == position.block_size.z) {
    return false;
  }
  position.thread = next;
  if (++next.x == position.block_size.x) {
    next.x = 0;
    if (++next.y == position.block_size.y) {
      next.y = 0;
      ++next.z;
    }
  }
  return true;
}

inline unsigned thread_rank() {
  const Dim3& size = position.block_size;
  return (position.thread.z * size.y + position.thread.y) * size.x + position.thread.x;
}

/// What the lanes of a warp brought to a meeting; `lanes` has a bit for each that came.
struct WarpValues {
  unsigned lanes = 0;
  std::uint64_t values[32]{};
};

/// Waits for the block's other threads, and counts those that voted true.
unsigned meet_block(bool vote);
/// Waits until no other lane of the warp can go on.
const WarpValues& meet_warp(std::uint64_t value);
[[noreturn]] void trap();
void* dynamic_shared_memory();
/// Of a texture or surface. It traps if there is no such object.
void* texel(std::uint64_t handle, std::uint64_t byte, std::uint64_t row);

}  // namespace standin
