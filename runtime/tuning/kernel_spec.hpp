#pragma once

#include <chrono>
#include <cstdint>

#include "backend/compiler.hpp"
#include "space/pinned.hpp"

namespace hone {

/// A kernel with all that was said of it in code and in the environment.
struct KernelSpec {
  SharedSource source;
  Pinned pinned;
  double tolerance = 0;
  std::chrono::milliseconds budget{};
  std::int64_t delay = 0;
};

}  // namespace hone
