#pragma once

#include <optional>
#include <string>

#include "hone/report.hpp"
#include "hone/service.hpp"
#include "workloads/workload.hpp"

namespace hone::bench {

struct Machine {
  std::string gpu;
  std::string driver;
  std::string nvrtc;
};

struct Result {
  std::string problem;
  Report report;
  std::optional<std::string> mismatch;  ///< how the output differs from the CPU reference
};

/// Throws UnavailableError where times would mean nothing: with no GPU, or on the stand-in driver.
[[nodiscard]] Machine real_machine(const Service& service);

/// Launches a workload once, which makes the choice, and checks what the launch wrote.
[[nodiscard]] Result measure(const Service& service, const std::string& directory,
                             const std::string& name, workloads::Size size);

}  // namespace hone::bench
