#include <malloc.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string_view>
#include <thread>

#include "ipc/process.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "worker/handlers.hpp"

namespace {

using hone::protocol::Kind;

void leave_the_application_behind() {
  // Its files and sockets must close when it closes them. A newer posix_spawn sees to that.
#if !__GLIBC_PREREQ(2, 34)
  if (syscall(SYS_close_range, hone::ipc::child_socket + 1, ~0U, 0) != 0) {
    for (int fd = hone::ipc::child_socket + 1; fd < 4096; ++fd) {
      close(fd);
    }
  }
#endif
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // When the machine runs out of memory, Linux is to kill a worker and not the application.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // NVRTC recurses deeply. Linux leaves the main stack at least 128 MiB to grow into.
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::max(stack.rlim_cur, std::min<rlim_t>(stack.rlim_max, rlim_t{100} << 20));
  setrlimit(RLIMIT_STACK, &stack);
}

/// NVRTC frees all that it took after each compile, and page faults are dear, above all in a
/// sandbox.
void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 8 << 20);
}

/// While the library is still compiling the baseline. The first request reports any failure.
void start_driver() {
  try {
    (void)hone::cuda::driver();
  } catch (const hone::Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Nobody else may be left to end nvcc and remove its files.
[[noreturn]] void leave(hone::Handlers& handlers) {
  if (getpgrp() == getpid()) {
    std::signal(SIGTERM, SIG_IGN);
    kill(0, SIGTERM);
  }
  handlers.clean_up();
  _exit(0);
}

/// A limit on the address space would break the driver and sanitizers, so this watches what is
/// used.
[[noreturn]] void watch_memory(const hone::ipc::Channel& channel, hone::Handlers& handlers) {
  for (std::uint64_t pages = 0;
       handlers.max_bytes() == 0 || pages * getpagesize() <= handlers.max_bytes();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    std::ifstream("/proc/self/statm") >> pages >> pages;  // the second is what is resident
  }
  const hone::protocol::Failure failure{
      hone::protocol::Failure::Type::compile,
      hone::cat("the compiler took more than ", hone::byte_count(handlers.max_bytes()),
                " of memory; HONE_COMPILE_MEMORY sets the limit")};
  try {
    channel.send(static_cast<std::uint32_t>(Kind::failure), hone::encode(failure), {});
  } catch (const hone::Error&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell
  }
  leave(handlers);
}

[[noreturn]] void serve(const hone::ipc::Channel& channel, hone::Handlers& handlers) {
  const auto send = [&](Kind kind, const std::string& payload) {
    channel.send(static_cast<std::uint32_t>(kind), payload, {});
  };
  send(Kind::greeting, hone::protocol::stamp());
  for (;;) {
    const hone::ipc::Message request = channel.receive({});
    try {
      send(Kind::reply, handlers.answer(request));
    } catch (const std::exception&) {
      send(Kind::failure, hone::encode(hone::protocol::current_failure()));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 ||
      (argv[1] != std::string_view("compile") && argv[1] != std::string_view("trial"))) {
    std::fprintf(stderr, "This is the worker of %s, which libhone starts by itself.\n",
                 hone::protocol::stamp().c_str());
    return 2;
  }
  hone::ask_for_one_connection();
  leave_the_application_behind();
  const hone::ipc::Channel channel{hone::Descriptor(hone::ipc::child_socket)};
  hone::Handlers handlers;
  // Neither a compile nor a kernel can be interrupted, so another thread watches for the end.
  std::thread([&] {
    channel.wait_for_close();
    leave(handlers);
  }).detach();
  if (argv[1] == std::string_view("compile")) {
    keep_freed_memory();
    std::thread([&] { watch_memory(channel, handlers); }).detach();
  } else {
    start_driver();
  }
  try {
    serve(channel, handlers);
  } catch (const std::exception&) {
    leave(handlers);
  }
}
