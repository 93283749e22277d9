#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "ipc/channel.hpp"

namespace hone::ipc {

/// Where a spawned process finds its end of the channel.
inline constexpr int child_socket = 3;

/// For a process that is exiting: from now on a child is killed, and not waited for.
void stop_waiting_for_children();

/// A child with a channel to it, which is killed when this ends. It is spawned, never forked,
/// since a copy of a process with threads and a CUDA context can do almost nothing safely.
class Process {
 public:
  /// `variable` is one more for its environment, as NAME=value. Throws UnavailableError.
  Process(const std::string& program, const std::string& argument,
          const std::string& variable = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(); }

  [[nodiscard]] const Channel& channel() const { return *channel_; }

  /// What all its threads have used so far, if the system tells.
  [[nodiscard]] std::optional<Seconds> cpu_time() const;
  /// Whether one of its threads runs just now, or waits only for a CPU.
  [[nodiscard]] bool is_runnable() const;

  /// Kills it if it still runs, and says how it ended, such as "was ended by signal 11".
  std::string stop();

 private:
  std::optional<Channel> channel_;
  pid_t pid_ = 0;
  pid_t parent_;
};

}  // namespace hone::ipc
