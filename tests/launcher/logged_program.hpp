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
    // With a log_path, AddressSanitizer would leave a value in errno.
    variables.emplace("ASAN_OPTIONS", "intercept_tls_get_addr=0");
    return run_program(command, variables);
  }
};

}  // namespace hone::test
