#include "common/new_process.hpp"

#include <unistd.h>

#include <iostream>

#include "common/environment.hpp"

namespace hone::test {
namespace {

/// Only its standard error reaches the parent.
[[noreturn]] void exit_with_verdict() {
  const auto& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) {
    std::cerr << result.GetTestPartResult(i);
  }
  _exit(result.Failed() ? 1 : 0);
}

}  // namespace

void expect_in_new_process(const std::function<void()>& test) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  // The child's threads may write to its cache until it has gone, so the parent removes its files.
  const TempDir files;
  const ScopedVariable temporary("TMPDIR", files.path());
  EXPECT_EXIT((test(), exit_with_verdict()), ::testing::ExitedWithCode(0), "");
}

}  // namespace hone::test
