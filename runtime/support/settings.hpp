#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "hone/settings.hpp"

// The only code that reads the environment.
namespace hone {

/// The settings from code, with the HONE_ variables laid over them.
struct Configuration {
  Settings settings;
  /// Flags add up, so those of the code and of the variable are kept apart.
  std::string code_flags;
  std::string variable_flags;
  bool precision_is_variable = false;
  bool budget_is_variable = false;
  bool delay_is_variable = false;
  std::vector<std::string> warnings;

  /// What holds for a kernel whose options ask for this.
  [[nodiscard]] double precision_for(std::optional<double> asked) const;
  [[nodiscard]] std::chrono::milliseconds budget_for(
      std::optional<std::chrono::milliseconds> asked) const;
  [[nodiscard]] std::int64_t delay_for(std::optional<std::int64_t> asked) const;
};

/// Throws SettingError.
[[nodiscard]] Configuration configure(Settings settings);

/// Where `hone nvcc` keeps the PTX and the sources of what it compiles.
[[nodiscard]] std::string unit_directory();

/// The directories that the environment names as holding a CUDA toolkit or Python packages.
[[nodiscard]] std::vector<std::string> installation_prefixes();

/// The absolute directories of PATH.
[[nodiscard]] std::vector<std::string> program_directories();

/// TMPDIR, or /tmp.
[[nodiscard]] std::string temporary_directory();

/// Those that are set of the variables that give nvcc more options, each as NAME=value.
[[nodiscard]] std::vector<std::string> nvcc_variables();

/// CUDA_MPS_PIPE_DIRECTORY; empty if it is not set.
[[nodiscard]] std::string mps_pipe_directory();

/// Each entry is NAME=value.
[[nodiscard]] std::vector<std::string> environment();

/// Without what would stall or instrument a trial.
[[nodiscard]] std::vector<std::string> environment_for_workers();

/// Has the driver make contexts for one stream, which halves the time to make and to end one.
void ask_for_one_connection();

}  // namespace hone
