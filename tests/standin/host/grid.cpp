// A fiber runs one thread after another, and a further fiber is taken only when a thread has to
// wait. So a kernel with no barrier costs two switches a block.

#include "standin/host/grid.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <span>

#include "standin/device.hpp"
#include "standin/host/fiber.hpp"

namespace standin {
namespace {

enum class Waits : std::uint8_t { for_nothing, for_warp, for_block };

struct Runner {
  Fiber fiber;
  Waits waits = Waits::for_nothing;
  unsigned rank = 0;
  std::uint64_t value = 0;
};

std::array<Runner, max_block_threads> runners;
Runner* running = nullptr;
const HostKernel* running_kernel = nullptr;
void** running_arguments = nullptr;
WarpValues warp_values;
unsigned block_votes = 0;
alignas(1024) std::array<unsigned char, max_shared_bytes> shared_memory;

sigjmp_buf escape;
thread_local bool in_kernel = false;
struct sigaction previous_action;

void runner_body() {
  while (true) {
    running_kernel->run_threads(running_arguments);
    running->waits = Waits::for_nothing;
    running->fiber.suspend();
  }
}

void resume(Runner& runner) {
  running = &runner;
  runner.fiber.resume(runner_body);
}

void wait(Waits waits, std::uint64_t value) {
  const Dim3 thread = position.thread;
  running->waits = waits;
  running->rank = thread_rank();
  running->value = value;
  running->fiber.suspend();
  position.thread = thread;
}

/// Lets the first warp that waits for itself go on. The runners are in the order of their ranks.
bool release_a_warp(std::span<Runner>& rest) {
  const auto first = std::ranges::find(rest, Waits::for_warp, &Runner::waits);
  if (first == rest.end()) {
    return false;
  }
  const unsigned warp = first->rank / warp_size;
  const auto lanes = std::span(first, std::find_if(first, rest.end(), [&](const Runner& runner) {
                                 return runner.rank / warp_size != warp;
                               }));
  warp_values.lanes = 0;
  for (const Runner& lane : lanes) {
    if (lane.waits == Waits::for_warp) {
      warp_values.lanes |= 1U << lane.rank % warp_size;
      warp_values.values[lane.rank % warp_size] = lane.value;
    }
  }
  for (Runner& lane : lanes) {
    if (lane.waits == Waits::for_warp) {
      resume(lane);
    }
  }
  // A lane before `first` waits for the block or has ended, so it cannot come back.
  rest = std::span(first, rest.end());
  return true;
}

bool release_block(std::span<Runner> all) {
  const auto waiting = [](const Runner& runner) { return runner.waits == Waits::for_block; };
  block_votes = static_cast<unsigned>(std::ranges::count_if(
      all, [&](const Runner& runner) { return waiting(runner) && runner.value != 0; }));
  bool released = false;
  for (Runner& runner : all) {
    if (waiting(runner)) {
      resume(runner);
      released = true;
    }
  }
  return released;
}

void run_block() {
  position.next = {0, 0, 0};
  std::size_t count = 0;
  while (position.next.z != position.block_size.z) {
    resume(runners[count]);
    count += runners[count].waits != Waits::for_nothing ? 1 : 0;
  }
  const std::span<Runner> all(runners.data(), count);
  do {
    for (std::span<Runner> rest = all; release_a_warp(rest);) {
    }
  } while (release_block(all));
}

void run_blocks(unsigned shared_bytes) {
  Dim3& block = position.block;
  for (block.z = 0; block.z < position.grid_size.z; ++block.z) {
    for (block.y = 0; block.y < position.grid_size.y; ++block.y) {
      for (block.x = 0; block.x < position.grid_size.x; ++block.x) {
        std::fill_n(shared_memory.begin(), shared_bytes, 0xcd);
        run_block();
      }
    }
  }
}

void on_segmentation_fault(int /*signal*/) {
  if (in_kernel) {
    siglongjmp(escape, static_cast<int>(Outcome::bad_address));
  }
  // Another thread's fault comes again, to the handler that it would have reached.
  sigaction(SIGSEGV, &previous_action, nullptr);
}

Outcome run_until_fault(unsigned shared_bytes) {
  switch (sigsetjmp(escape, 0)) {
    case 0:
      run_blocks(shared_bytes);
      return Outcome::done;
    case static_cast<int>(Outcome::bad_address):
      return Outcome::bad_address;
    default:
      return Outcome::trapped;
  }
}

}  // namespace

Outcome run_grid(const HostKernel& kernel, Dim3 grid, Dim3 block, unsigned shared_bytes,
                 void** arguments) {
  running_kernel = &kernel;
  running_arguments = arguments;
  position = {.grid_size = grid, .block_size = block};

  struct sigaction action {};
  action.sa_handler = on_segmentation_fault;
  action.sa_flags = SA_NODEFER;
  sigaction(SIGSEGV, &action, &previous_action);
  in_kernel = true;
  const Outcome outcome = run_until_fault(shared_bytes);
  in_kernel = false;
  sigaction(SIGSEGV, &previous_action, nullptr);

  if (outcome != Outcome::done) {
    for (Runner& runner : runners) {
      runner.fiber.reset();
    }
  }
  return outcome;
}

unsigned meet_block(bool vote) {
  wait(Waits::for_block, vote ? 1 : 0);
  return block_votes;
}

const WarpValues& meet_warp(std::uint64_t value) {
  wait(Waits::for_warp, value);
  return warp_values;
}

void trap() { siglongjmp(escape, static_cast<int>(Outcome::trapped)); }

void* dynamic_shared_memory() { return shared_memory.data(); }

}  // namespace standin
