#pragma once

#include <functional>

namespace hone::test {

/// Runs the current test again in a new process, up to this call, and then `test`, which must pass.
/// The driver starts once in a process, so a test of how it starts needs this.
void expect_in_new_process(const std::function<void()>& test);

}  // namespace hone::test
