#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "common/environment.hpp"

namespace hone::test {

using Json = nlohmann::json;

struct Exit {
  int status = -1;
  std::string out;
  std::string err;

  /// Fails the test unless stdout is exactly one object of schema 1.
  [[nodiscard]] Json json() const;
};

std::ostream& operator<<(std::ostream& stream, const Exit& exit);

MATCHER_P(prints, text, "") { return arg.status == 0 && arg.out.find(text) != std::string::npos; }

MATCHER_P2(fails, status, text, "") {
  return arg.status == status && arg.err.find(text) != std::string::npos;
}

/// Leaves the block as the only axis, so that a kernel is compiled once.
inline const std::string one_build = "-rest=baseline -block=auto";

/// Runs the real command, in a directory and with a cache of its own.
class CommandTest : public ::testing::Test {
 protected:
  /// `words` are as a shell takes them. They may use $KERNELS for the stand-in's kernels.
  [[nodiscard]] Exit hone(const std::string& words) const;

  /// With stderr on a terminal.
  [[nodiscard]] Exit hone_on_terminal(const std::string& words) const;

  TempDir dir;

 private:
  ScopedVariable cache_{"HONE_CACHE_DIR", dir.path() / "cache"};
  ScopedVariable flags_{"HONE_FLAGS", one_build};
  ScopedVariable kernels_{"KERNELS", source_path("tests/standin/kernels")};
};

}  // namespace hone::test
