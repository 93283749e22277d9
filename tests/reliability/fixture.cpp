#include "reliability/fixture.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace hone::test {

std::vector<pid_t> children() {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t pid = 0;
    std::string rest;
    std::ifstream status(entry.path() / "stat");
    if (status >> pid && std::getline(status, rest)) {
      char state = 0;
      pid_t parent = 0;
      std::istringstream(rest.substr(rest.rfind(')') + 1)) >> state >> parent;
      if (parent == getpid()) {
        found.push_back(pid);
      }
    }
  }
  return found;
}

std::size_t free_gpu_memory() {
  std::size_t available = 0;
  std::size_t total = 0;
  call_driver("cuMemGetInfo", &available, &total);
  return available;
}

std::vector<std::string> Holdings::open_descriptors() {
  std::vector<std::string> targets;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    targets.push_back(read_symlink(entry.path()));
  }
  std::ranges::sort(targets);
  return targets;
}

void Holdings::expect_no_more() const {
  EXPECT_THAT(children(), testing::IsEmpty());
  EXPECT_THAT(open_descriptors(), testing::IsSubsetOf(descriptors_));
  // A real driver keeps a few pages of its own for code.
  const std::size_t slack = on_standin() ? 0 : std::size_t{16} << 20U;
  EXPECT_GE(free_gpu_memory() + slack, free_memory_);
}

pid_t ReliabilityTest::start_host(const std::string& scenario) const {
  const ScopedVariable cache("HONE_CACHE_DIR", settings.cache_dirs.front());
  const ScopedVariable flags("HONE_FLAGS", settings.flags);
  const ScopedVariable budget("HONE_BUDGET", "120s");
  std::array<std::string, 3> words{build_path("bin/reliability_host"),
                                   source_path("tests/standin/kernels/increment.cu"), scenario};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (directory.path() / "output").c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::runtime_error("cannot start " + words[0]);
  }
  return pid;
}

int ReliabilityTest::finish(pid_t host) {
  int status = -1;
  if (!eventually([&] { return waitpid(host, &status, WNOHANG) == host; })) {
    ADD_FAILURE() << "the application did not end";
    kill(host, SIGKILL);
    waitpid(host, &status, 0);
  }
  return status;
}

}  // namespace hone::test
