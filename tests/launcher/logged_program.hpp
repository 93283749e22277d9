#pragma once

#include "launcher/fixture.hpp"

namespace hone::test {

/// Builds with a launcher that has no libhone beside it, so that programs can be given
/// logging_libhone.cpp in its place.
class LoggedProgramTest : public ProgramTest {
 protected:
  LoggedProgramTest() { launcher = build_path("standin/lone/hone/hone-nvcc"); }

  [[nodiscard]] Exit run_logged(const std::vector<std::string>& command,
                                Variables variables = {}) const {
    variables.emplace("LD_LIBRARY_PATH", build_path("standin/logging").native() + ':' +
                                             build_path("standin").native());
    return run(command, variables);
  }
};

}  // namespace hone::test
