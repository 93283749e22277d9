#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>

// The main() that comes with this header clears the HONE_ variables and points XDG_CACHE_HOME at a
// fresh directory, so that no test sees the user's settings or cache.
namespace hone::test {

/// Whether the libcuda that this process would load has a device; the stand-in counts.
[[nodiscard]] bool has_device();
[[nodiscard]] bool on_standin();

/// A path in the checkout.
[[nodiscard]] std::filesystem::path source_path(const std::string& relative);
/// A path in the build tree, such as "bin/hone".
[[nodiscard]] std::filesystem::path build_path(const std::string& relative);

[[nodiscard]] std::string read_text(const std::filesystem::path& file);

class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Makes the directories on the way, and returns the full path.
  std::string write(const std::string& relative, const std::string& text) const;
  /// The same for a shell script, which can then be run.
  std::string write_script(const std::string& relative, const std::string& commands) const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> previous_;
};

/// For tests that need a driver: they are skipped where there is none.
class DeviceTest : public ::testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace hone::test
