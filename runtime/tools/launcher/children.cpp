#include "tools/launcher/children.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <iostream>
#include <set>
#include <thread>

#include "hone/error.hpp"
#include "support/command.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::launcher {
namespace {

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  for (const std::string& path : find_paths("/proc/[0-9]*/stat")) {
    // "PID (NAME) STATE PARENT ...", where the name may have any character.
    const std::string line = read_file(path).value_or("");
    const auto fields = split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
    const auto pid = parse_integer(line.substr(0, line.find(' ')));
    if (pid && fields.size() > 2 && parse_integer(fields[2]) == getpid()) {
      children.push_back(static_cast<pid_t>(*pid));
    }
  }
  return children;
}

/// nvcc does not pass a signal on. Its orphans become this process's children, one generation after
/// another. A process group would be simpler, but would take them from the terminal's job control.
void end_descendants(pid_t child, int signal) {
  using namespace std::chrono_literals;
  const auto patience = std::chrono::steady_clock::now() + 2s;
  kill(child, signal);
  std::set<pid_t> told{child};
  for (pid_t ended = 0; ended >= 0; ended = waitpid(-1, nullptr, WNOHANG)) {
    const bool is_late = std::chrono::steady_clock::now() > patience;
    for (const pid_t pid : own_children()) {
      if (told.insert(pid).second || is_late) {
        kill(pid, is_late ? SIGKILL : signal);
      }
    }
    std::this_thread::sleep_for(5ms);
  }
}

pid_t spawn(Words& command, Words& variables, const std::filesystem::path& log,
            const sigset_t& mask) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (!log.empty()) {
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, command[0].c_str(), &files, &attributes, terminated_list(command).data(),
                   terminated_list(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    errno = error;
    const std::string reason = system_error_text();
    throw Error(cat("cannot start ", command[0], ": ", reason));
  }
  return pid;
}

}  // namespace

Children::Children() {
  sigprocmask(SIG_BLOCK, nullptr, &original_);
  sigemptyset(&held_);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) {
    // As under nohup.
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN && sigismember(&original_, signal) == 0) {
      sigaddset(&held_, signal);
    }
  }
  // If it were ignored, a child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  sigaddset(&held_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held_, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Children::~Children() {
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  sigprocmask(SIG_SETMASK, &original_, nullptr);
}

int Children::run(Words command, Words variables, const std::filesystem::path& log) const {
  const pid_t child = spawn(command, variables, log, original_);
  for (;;) {
    const int signal = sigwaitinfo(&held_, nullptr);
    if (signal > 0 && signal != SIGCHLD) {
      end_descendants(child, signal);
      raise(signal);
      throw Interrupted{};
    }
    if (int status = 0; waitpid(child, &status, WNOHANG) == child) {
      return status;
    }
  }
}

int become(Words command, Words variables) {
  execvpe(command[0].c_str(), terminated_list(command).data(), terminated_list(variables).data());
  const int status = errno == ENOENT ? 127 : 126;
  const std::string reason = system_error_text();
  std::cerr << cat("hone: cannot start ", command[0], ": ", reason, '\n');
  return status;
}

int end_like(int status) {
  if (!WIFSIGNALED(status)) {
    return WEXITSTATUS(status);
  }
  prctl(PR_SET_DUMPABLE, 0);  // the child's core is the one of interest
  std::signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}

void set_variable(Words& variables, const std::string& name, const std::string& value) {
  std::erase_if(variables, [&](const std::string& entry) { return entry.starts_with(name + '='); });
  variables.push_back(cat(name, '=', value));
}

}  // namespace hone::launcher
