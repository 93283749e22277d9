#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {

/// This process's children, dead ones too.
[[nodiscard]] std::vector<pid_t> children();
/// Of the current context's GPU.
[[nodiscard]] std::size_t free_gpu_memory();

/// What this process holds at one moment. There must be a context.
class Holdings {
 public:
  /// Fails the test if it holds more now.
  void expect_no_more() const;

 private:
  static std::vector<std::string> open_descriptors();

  std::vector<std::string> descriptors_ = open_descriptors();
  std::size_t free_memory_ = free_gpu_memory();
};

class ReliabilityTest : public LaunchTest {
 protected:
  /// Starts host.cpp with this test's cache. Its output goes to `output()`.
  [[nodiscard]] pid_t start_host(const std::string& scenario) const;
  /// The status from waitpid. One that does not end is killed.
  [[nodiscard]] static int finish(pid_t host);
  [[nodiscard]] std::string output() const { return read_text(directory.path() / "output"); }
};

}  // namespace hone::test
