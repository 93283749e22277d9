#include <gmock/gmock.h>

#include "../compile/fixture.hpp"
#include "common/environment.hpp"
#include "compile/invocation.hpp"
#include "compile/readers/cubin.hpp"
#include "source/heavy_headers.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::HasSubstr;

constexpr const char* library = "#include <cuda/std/utility>\n";
constexpr const char* kernel = R"(
#include "factor.h"
__global__ void k(float* x) { cuda::std::swap(x[0], x[1]); x[2] *= factor; })";

class Precompiled : public testing::Test {
 protected:
  void SetUp() override {
    if (nvrtc().set_pch_heap == nullptr || nvrtc().toolchain.include_dirs.empty()) {
      GTEST_SKIP() << "needs NVRTC 12.8 or later, with the toolkit's headers";
    }
    set_factor("2.0f");
  }

  void set_factor(const std::string& value) const {
    directory_.write("factor.h", cat("constexpr float factor = ", value, ";\n"));
  }

  [[nodiscard]] Compiled compile_text(const std::string& text, const Recipe& recipe = {"k"}) const {
    return invoke_nvrtc(nvrtc(), file_source(directory_.write("a.cu", text)), recipe, "sm_80");
  }

 private:
  TempDir directory_;
};

TEST_F(Precompiled, LeadingLibraryServesEveryVariantAndEveryEdit) {
  const std::string text = cat(library, kernel);
  EXPECT_TRUE(compile_text(text).used_precompiled);
  set_factor("FACTOR");
  const Compiled variant = compile_text(
      text, {"k", {"--maxrregcount=32"}, {{"FACTOR", "3.0f"}}, Wrapper{.parameters = 1}});
  EXPECT_TRUE(variant.used_precompiled) << variant.log;
  EXPECT_THAT(variant.ptx, HasSubstr("0f40400000"));
}

TEST_F(Precompiled, LibraryAfterAMacroIsKeptWithTheSourceUntilAHeaderChanges) {
  const std::string text = cat("#define LATE\n", library, kernel);
  set_factor("3.0f");
  const Compiled plain = compile_text(text);
  const Compiled again = compile_text(text);
  ASSERT_FALSE(plain.used_precompiled);
  ASSERT_TRUE(again.used_precompiled);
  EXPECT_EQ(hash_machine_code(plain.cubin, plain.symbol, {}),
            hash_machine_code(again.cubin, again.symbol, {}));
  set_factor("5.0f");
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(compile_text(text).ptx, HasSubstr("0f40A00000"));
  }
}

TEST_F(Precompiled, MathsFlagsTakeEffect) {
  const std::string text = cat(library, kernel);
  EXPECT_THAT(compile_text(text).ptx, testing::Not(HasSubstr(".ftz")));
  const Compiled flushing = compile_text(text, {"k", {"--ftz=true"}});
  EXPECT_TRUE(flushing.used_precompiled);
  EXPECT_THAT(flushing.ptx, HasSubstr(".ftz"));
}

TEST_F(Precompiled, ErrorsKeepTheirPlace) {
  EXPECT_THAT(compile_text(cat(library, "\n__global__ void k() { oops; }")).log,
              testing::ContainsRegex(R"(^[^"]*a\.cu\(3\): error)"));
}

TEST_F(Precompiled, WithNoRoomOnDiskItCompilesAsUsual) {
  const Source source = text_source("#include <cuda/std/array>\n__global__ void k() {}");
  const ScopedVariable nowhere("TMPDIR", "/nonexistent");
  const Compiled compiled = invoke_nvrtc(nvrtc(), source, {"k"}, "sm_80");
  EXPECT_TRUE(compiled.ok);
  EXPECT_FALSE(compiled.used_precompiled);
}

TEST(HeavyHeaders, OnlyIncludesThatNothingComesBeforeAreMoved) {
  const auto leading = [](const std::string& text) {
    return find_heavy_headers(text_source(text)).leading;
  };
  EXPECT_EQ(leading("// a\n#pragma once\n#include <cstdio>\n#include <cub/cub.cuh>\nint a;"),
            "#include <cstdio>\n#include <cub/cub.cuh>\n");
  for (const char* first : {"#define CUB_STDERR", "#ifdef A", "struct A;", "#include NAME"}) {
    EXPECT_EQ(leading(cat(first, "\n#include <cub/cub.cuh>")), std::nullopt) << first;
  }
  EXPECT_FALSE(find_heavy_headers(text_source("#include <cstdio>")).exist);
}

}  // namespace
}  // namespace hone::test
