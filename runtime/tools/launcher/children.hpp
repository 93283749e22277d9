#pragma once

#include <csignal>
#include <filesystem>

#include "tools/launcher/words.hpp"

namespace hone::launcher {

/// Unwinds the stack after a signal, which ends the process when its Children goes.
struct Interrupted {};

/// Holds back the signals that end a build for as long as it lives. Whatever is made after it is
/// therefore tidied up first.
class Children {
 public:
  Children();
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children();

  /// Runs a program with no shell, and returns its status as waitpid gives it. What it prints goes
  /// to `log`, if that is not empty. Throws Error if it does not start, and Interrupted once a
  /// signal has ended it and its descendants.
  [[nodiscard]] int run(Words command, Words variables,
                        const std::filesystem::path& log = {}) const;

 private:
  sigset_t held_{};
  sigset_t original_{};
};

/// Becomes the program. Returns a shell's exit status, and has said why, if that fails.
[[nodiscard]] int become(Words command, Words variables);

/// Ends as a child did: dies of its signal, or returns its exit status.
[[nodiscard]] int end_like(int status);

/// Replaces or adds an entry of an environment.
void set_variable(Words& variables, const std::string& name, const std::string& value);

}  // namespace hone::launcher
