#include "bench/measure.hpp"

#include <algorithm>
#include <vector>

#include "hone/error.hpp"

namespace hone::bench {

Machine real_machine(const Service& service) {
  const std::vector<Check> checks = service.diagnose();
  // The first "gpu" is device 0, which a process with no context of its own gets.
  const auto require = [&](const std::string& name) {
    const auto check = std::ranges::find(checks, name, &Check::name);
    if (check == checks.end()) {
      throw UnavailableError("nothing was timed: no " + name + " was found");
    }
    if (!check->ok) {
      throw UnavailableError("nothing was timed: " + check->found + "\n" + check->advice);
    }
    return check->found;
  };
  const std::string driver = require("driver");
  const std::string gpu = require("gpu");
  if (gpu.find("hone stand-in") != std::string::npos) {
    throw UnavailableError("nothing was timed: this is the tests' stand-in driver, not a GPU");
  }
  // The version comes first; the library's path has no place in a published table.
  const std::string nvrtc = require("nvrtc");
  return {gpu, driver, nvrtc.substr(0, nvrtc.find(','))};
}

Result measure(const Service& service, const std::string& directory, const std::string& name,
               workloads::Size size) {
  const Kernel kernel = workloads::load_kernel(directory, name, {.service = service});
  const workloads::Workload work = workloads::make_workload(name, size);
  kernel.launch(work.shape, work.arguments);
  return {work.problem, kernel.tune(work.shape, work.arguments), work.memory.mismatch()};
}

}  // namespace hone::bench
