#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hone {

struct CommandResult {
  bool ok = false;
  std::string output;  ///< standard output and error, or why it did not start
};

/// Runs a program to its end, with no shell, in a directory that also takes its temporary files.
/// For workers, which their library can kill: nothing here limits the time.
[[nodiscard]] CommandResult run_command(std::vector<std::string> arguments,
                                        const std::filesystem::path& directory);

/// As exec takes them. The result points into `texts`.
[[nodiscard]] std::vector<char*> terminated_list(std::vector<std::string>& texts);

}  // namespace hone
