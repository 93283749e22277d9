#include "ptx/fixture.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

constexpr const char* demanding_source = R"(
    __device__ int calls;
    __global__ void k(float* x, float h) {
      float v[40];
      for (int i = 0; i < 40; ++i) v[i] = x[i * 32 + threadIdx.x];
      for (int i = 0; i < 120; ++i) v[i % 40] = v[i % 40] * v[(i + 7) % 40] + v[39 - i % 40];
      for (int i = 0; i < 40; ++i) x[i * 32 + threadIdx.x] = v[i];
      x[0] /= h * SCALE;
      ++calls;
    })";

std::string bare_kernel(const std::string& body, const std::string& version = "7.0") {
  return cat(".version ", version, " .target sm_80 .address_size 64 .visible .entry k() {", body,
             '}');
}

TEST(Assembler, GivesWhatOneCompileGivesUnderEachOption) {
  const std::string plain = build_of(demanding_source, "k", {"-DSCALE=2"}).code;
  for (const char* option :
       {"--maxrregcount=24", "--ptxas-options=-dlcm=cg", "--use_fast_math", "--fmad=false"}) {
    SCOPED_TRACE(option);
    const Flags flags{"-DSCALE=2", option};
    const Build staged = build_through_ptx(demanding_source, {"k", flags});
    const Build direct = build_of(demanding_source, "k", flags);
    EXPECT_NE(direct.code, plain);
    EXPECT_EQ(staged.code, direct.code);
    EXPECT_EQ(staged.resources.registers, direct.resources.registers);
    EXPECT_EQ(staged.resources.spill_bytes, direct.resources.spill_bytes);
    EXPECT_EQ(staged.traits.accesses, direct.traits.accesses);
    EXPECT_TRUE(staged.is_stateful());
  }
}

TEST(Assembler, FoldedBlockGivesTheCodeOfConstants) {
  const Build build = build_through_ptx("__global__ void k(int* out) { *out = blockDim.y; }",
                                        {.kernel = "k", .passes = {folded(8, 4)}});
  EXPECT_FALSE(build.is_ptx);
  EXPECT_EQ(build.code, build_of("__global__ void k(int* out) { *out = 4; }").code);
}

TEST(Assembler, GpuNewerThanNvrtcGetsTheRewrittenPtx) {
  const Build build =
      build_through_ptx(shape_source, {.kernel = "k", .passes = {folded(96)}}, "sm_990");
  EXPECT_TRUE(build.is_ptx);
  EXPECT_EQ(build.image.back(), 0);
  EXPECT_THAT(as_text(build.image), testing::HasSubstr(", 96;"));
  EXPECT_FALSE(contains(as_text(build.image), "%ntid"));
}

TEST(Assembler, FailureHasTheAssemblersWords) {
  const auto assembling = [](const std::string& body, const std::string& symbol) {
    return [=] { (void)assemble(nvrtc(), {bare_kernel(body), symbol, {}, {}, "sm_80"}); };
  };
  EXPECT_THAT(assembling("mov.u32 undeclared, 1;", "k"), refuses("undeclared"));
  EXPECT_THAT(assembling("", "other"), refuses("no kernel 'other'"));
  EXPECT_NO_THROW(assembling("", "k")());
}

TEST(Assembler, NvccIsAskedWhereNvrtcFails) {
  if (with_nvcc().toolchain.nvcc.empty()) {
    GTEST_SKIP() << "no nvcc";
  }
  cuda::Nvrtc failing = with_nvcc();
  failing.compile = [](nvrtcProgram, int, const char* const*) { return NVRTC_ERROR_COMPILATION; };
  Assembly assembly{bare_kernel(""), "k", {}, {"--maxrregcount=32", "-DA=(1,2)"}, "sm_80"};
  EXPECT_GT(assemble(failing, assembly).resources.registers, 0);
  assembly.ptx = bare_kernel("", "99.0");
  EXPECT_THAT([&] { (void)assemble(failing, assembly); }, refuses("With nvcc too"));
}

TEST(Assembler, PassesAreNeverSilentlyLeftOut) {
  const Recipe recipe{.kernel = "k", .passes = {folded(32)}};
  EXPECT_THROW((void)hone::compile(nvrtc(), text_source(shape_source), recipe, "sm_80"), Error);
}

}  // namespace
}  // namespace hone::test
