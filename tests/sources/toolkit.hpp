#pragma once

#include <gtest/gtest.h>

#include "../compile/fixture.hpp"

#define SKIP_WITHOUT_TOOLKIT_HEADERS()                               \
  if (hone::test::nvrtc().toolchain.include_dirs.empty()) {          \
    GTEST_SKIP() << "this NVRTC came without the toolkit's headers"; \
  }
