#include "ipc/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <thread>
#include <vector>

#include "support/command.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "support/thread.hpp"

namespace hone::ipc {
namespace {

std::atomic<bool> waits_for_children = true;

/// The C library's. NVIDIA's tools replace it to follow their target's children, and
/// compute-sanitizer crashes when many of those start or end at once. It is found at load time,
/// since a worker may be started for a thread that holds the loader's lock.
const auto own_posix_spawn =
    reinterpret_cast<decltype(&posix_spawn)>(dlsym(dlopen(LIBC_SO, RTLD_LAZY), "posix_spawn"));

/// Gives 0 or an errno.
int spawn(pid_t& pid, std::vector<std::string> arguments, const std::string& variable, int socket) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, child_socket);
#if __GLIBC_PREREQ(2, 34)
  posix_spawn_file_actions_addclosefrom_np(&files, child_socket + 1);
#endif
  // A kernel's printf in a trial must not reach the application's output.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  }
  // In a group of its own, it lives through a Ctrl-C that the application lives through.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  auto variables = environment_for_workers();
  if (!variable.empty()) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    std::erase_if(variables, [&](const std::string& entry) { return entry.starts_with(name); });
    variables.push_back(variable);
  }
  const int error =
      own_posix_spawn(&pid, arguments[0].c_str(), &files, &attributes,
                      terminated_list(arguments).data(), terminated_list(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

void stop_waiting_for_children() { waits_for_children = false; }

Process::Process(const std::string& program, const std::string& argument,
                 const std::string& variable)
    : parent_(getpid()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw UnavailableError("cannot connect to a worker: " + system_error_text());
  }
  channel_.emplace(Descriptor(ends[0]));
  const int error = spawn(pid_, {program, argument}, variable, ends[1]);
  close(ends[1]);
  if (error != 0) {
    errno = error;
    throw UnavailableError(cat("cannot start ", program, ": ", system_error_text(),
                               ". Set HONE_WORKER to the hone-worker that came with this libhone"));
  }
  if (starts_workers_at_lowest_priority()) {
    // Its group takes in any threads that it has by now.
    setpriority(PRIO_PGRP, static_cast<id_t>(pid_), PRIO_MAX - 1);
  }
}

std::optional<Seconds> Process::cpu_time() const {
  clockid_t clock = 0;
  timespec used{};
  if (pid_ == 0 || clock_getcpuclockid(pid_, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    return std::nullopt;
  }
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

bool Process::is_runnable() const {
  return std::ranges::any_of(
      find_paths(cat("/proc/", pid_, "/task/*/status")), [](const std::string& path) {
        return read_file(path).value_or("").find("\nState:\tR") != std::string::npos;
      });
}

std::string Process::stop() {
  const pid_t pid = std::exchange(pid_, 0);
  int status = 0;
  // If the application ignores SIGCHLD or reaps children itself, the number may be another's now.
  pid_t reaped = pid != 0 && getpid() == parent_ ? waitpid(pid, &status, WNOHANG) : -1;
  if (reaped == 0) {
    kill(-pid, SIGKILL);  // with the programs that it runs
    // Its GPU memory is free only once it has gone, but one stuck in the driver may never go.
    const Deadline deadline = deadline_in(Seconds(waits_for_children ? 10 : 0));
    while ((reaped = waitpid(pid, &status, WNOHANG)) == 0 && time_left(deadline) > Seconds(0)) {
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  }
  if (reaped <= 0) {
    return "ended";
  }
  return WIFSIGNALED(status) ? cat("was ended by signal ", WTERMSIG(status))
                             : cat("exited with status ", WEXITSTATUS(status));
}

}  // namespace hone::ipc
