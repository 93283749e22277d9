#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/fixture.hpp"

namespace hone::test {

using Variables = std::map<std::string, std::string>;

enum class Runtime {
  standin,  ///< standin_runtime/, which runs on either driver
  real
};

/// Builds programs with `hone nvcc` and runs them, in a directory and with a cache of their own.
/// Skipped where there is no nvcc.
class ProgramTest : public ::testing::Test {
 protected:
  void SetUp() override;

  /// Compiles and links a source. All tests
  /// share one build of the same text with the same options, which does not notice an edit to a
  /// header. Throws if the build fails or prints anything.
  [[nodiscard]] std::string build(const std::filesystem::path& source,
                                  const std::vector<std::string>& options = {},
                                  Runtime runtime = Runtime::standin) const;

  /// Runs a command with no shell. Its PATH has hone, nvcc and cmake. A signal gives the status -N.
  [[nodiscard]] Exit run(const std::vector<std::string>& command,
                         const Variables& variables = {}) const;

  /// As `run`, for a program that loads libhone, which may need a sanitizer's library first. The
  /// clock of one that is linked to the stand-in runtime stands still, unless HONE_MODE or
  /// STANDIN_CLOCK_STEP is given.
  [[nodiscard]] Exit run_program(const std::vector<std::string>& command,
                                 Variables variables = {}) const;

  /// nvcc's options for code that the stand-in runtime can load, and the library to link.
  [[nodiscard]] static std::vector<std::string> standin_options();
  [[nodiscard]] static std::string standin_runtime();

  [[nodiscard]] std::filesystem::path cache() const { return dir.path() / "cache"; }

  /// What `build` puts before "nvcc".
  std::string launcher = build_path("bin/hone");
  TempDir dir;
};

}  // namespace hone::test
