#include <gmock/gmock.h>

#include "common/environment.hpp"
#include "compile/invocation.hpp"
#include "compile/readers/cubin.hpp"
#include "fixture.hpp"
#include "hone/error.hpp"

namespace hone::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* divide = "__global__ void k(float* x, float h) { x[threadIdx.x] /= h; }\n";

constexpr const char* hungry = R"(
    __global__ void small(int* n) { __shared__ int s[7]; s[*n] = 1; __syncthreads(); *n = s[0]; }
    __global__ void k(float* x, int n) {
      __shared__ float tile[100];
      float a[64];
      for (int i = 0; i < 64; ++i) a[i] = x[i + threadIdx.x];
      for (int s = 0; s < n; ++s) {
        _Pragma("unroll") for (int i = 0; i < 64; ++i) a[i] = a[i] * a[(i + 7) % 64] + 1;
      }
      tile[threadIdx.x] = a[0];
      __syncthreads();
      for (int i = 0; i < 64; ++i) x[i] = a[i] + tile[n];
    })";

TEST(MachineCode, HashIsEqualWhereAFlagChangesNothing) {
  const std::string code = build_of(divide).code;
  EXPECT_EQ(build_of(divide, "k", {"--prec-sqrt=false"}).code, code);
  EXPECT_EQ(build_of(divide, "k", {"-DUNUSED=1", "-lineinfo"}).code, code);
  EXPECT_NE(build_of(divide, "k", {"--prec-div=false"}).code, code);
}

TEST(MachineCode, HashCoversConstantsAndInitialData) {
  for (const std::string text :
       {"__constant__ int t[2] = {1, V}; __global__ void k(int* n) { *n = t[*n]; }",
        "__device__ int t[2] = {1, V}; __global__ void k(int* n) { *n = t[*n]; }",
        "__global__ void k(double* x) { *x *= V + 0.123456789; }",
        "__device__ int g2, g3;\n#define G(v) g##v\n#define H(v) G(v)\n"
        "__global__ void k() { H(V) = 1; }",
        "__device__ __noinline__ int f(int n) { return n * n + V; }"
        "__global__ void k(int* n) { *n = f(*n); }"}) {
    EXPECT_NE(build_of(text, "k", {"-DV=2"}).code, build_of(text, "k", {"-DV=3"}).code) << text;
  }
}

TEST(MachineCode, HashIgnoresOtherKernels) {
  const std::string both = std::string("__global__ void j(float* x) { *x = sqrtf(*x); }") + divide;
  EXPECT_EQ(build_of(both).code, build_of(divide).code);
  EXPECT_EQ(build_of(both).code, build_of(both, "k", {"--prec-sqrt=false"}).code);
  EXPECT_NE(build_of(both).code, build_of(both, "j").code);
  EXPECT_EQ(build_of(both).module, build_of(both, "j").module);
}

TEST(MachineCode, HashIgnoresWhereTheFileLies) {
  const TempDir directory;
  const std::string text =
      "static __device__ int g; namespace { __global__ void k(int* n) { *n = ++g; } }";
  EXPECT_EQ(build_of(file_source(directory.write("a.cu", text))).code,
            build_of(file_source(directory.write("far/away/b.cu", text))).code);
}

TEST(MachineCode, TruncatedCubinIsAnError) {
  const Build build = build_of(divide);
  for (const std::size_t size : {std::size_t{0}, std::size_t{70}, build.image.size() / 2}) {
    EXPECT_THROW((void)hash_machine_code(as_text(build.image).substr(0, size), build.symbol, {}),
                 Error);
  }
}

TEST(Resources, AreThoseOfTheKernelAskedFor) {
  const Resources resources = build_of(hungry).resources;
  EXPECT_GT(resources.registers, 64);
  EXPECT_EQ(resources.spill_bytes, 0);
  EXPECT_EQ(resources.shared_bytes, 400);
  EXPECT_EQ(build_of(hungry, "small").resources.shared_bytes, 28);
}

TEST(Resources, RegisterCapShowsAsSpills) {
  const Resources resources = build_of(hungry, "k", {"--maxrregcount=32"}).resources;
  EXPECT_EQ(resources.registers, 32);
  EXPECT_GT(resources.spill_bytes, 0);
  EXPECT_GT(resources.stack_bytes, 0);
}

TEST(Compile, RefusedOptionIsASettingError) {
  EXPECT_THAT([] { build_of(divide, "k", {"--no-such-thing"}); },
              ThrowsMessage<SettingError>(HasSubstr("--no-such-thing")));
}

TEST(Compile, FailureInTheAssemblerIsReported) {
  EXPECT_THAT(compile_error(text_source("__global__ void k(int* n) { __shared__ int s[1 << 20];"
                                        "s[*n] = 1; __syncthreads(); *n = s[0]; }")),
              HasSubstr("too much shared data"));
  EXPECT_THAT(compile_error(text_source("__device__ void gone(); __global__ void k() { gone(); }")),
              HasSubstr("gone"));
}

TEST(Compile, GpuNewerThanNvrtcGetsTerminatedPtx) {
  const Build build = compile(nvrtc(), text_source(divide), {"k", {}}, "sm_990");
  EXPECT_TRUE(build.is_ptx);
  EXPECT_THAT(as_text(build.image), HasSubstr(".entry " + build.symbol));
  EXPECT_EQ(build.image.back(), 0);
  EXPECT_TRUE(build.traits.divides);
  EXPECT_EQ(describe(nvrtc(), text_source(divide), {"k", {}}, "sm_990").text("k"),
            "k(float*, float)");
}

Toolchain toolchain() { return {.version = "12.8", .archs = {75, 80, 86, 87, 90, 100, 101, 120}}; }

TEST(Target, IsTheGpusOwnThenItsFamilysThenPtx) {
  EXPECT_EQ(choose_target(toolchain(), "sm_86"), "sm_86");
  EXPECT_EQ(choose_target(toolchain(), "8.6"), "sm_86");
  EXPECT_EQ(choose_target(toolchain(), "sm_90a"), "sm_90a");
  EXPECT_EQ(choose_target(toolchain(), "sm_121"), "sm_120");
  EXPECT_EQ(choose_target(toolchain(), "sm_130"), "compute_120");
}

TEST(Target, TegraCodeServesOnlyItsOwnGpu) {
  EXPECT_EQ(choose_target(toolchain(), "sm_87"), "sm_87");
  EXPECT_EQ(choose_target(toolchain(), "sm_89"), "sm_86");
  EXPECT_EQ(choose_target(toolchain(), "sm_103"), "sm_100");
  EXPECT_EQ(choose_target({.archs = {80, 86}}, "sm_87"), "compute_86");
}

TEST(Target, GpuOlderThanNvrtcIsRefusedWithARemedy) {
  EXPECT_THAT([] { return choose_target(toolchain(), "sm_70"); },
              ThrowsMessage<UnavailableError>(
                  testing::AllOf(HasSubstr("sm_70"), HasSubstr("sm_75"), HasSubstr("HONE_NVRTC"))));
}

TEST(Toolchain, IdentityFollowsTheVersionOfCccl) {
  const TempDir toolkit;
  const std::string library = toolkit.write("lib/libnvrtc.so", "");
  std::filesystem::copy_file(nvrtc().toolchain.path, library,
                             std::filesystem::copy_options::overwrite_existing);
  toolkit.write("include/cccl/cuda/std/cstdint", "");
  const auto identity_with = [&](const std::string& version) {
    toolkit.write("include/cccl/cuda/std/__cccl/version.h", "#define CCCL_VERSION " + version);
    return cuda::load_nvrtc(library, 0).toolchain.identity;
  };
  EXPECT_NE(identity_with("3000001"), identity_with("3000002"));
}

}  // namespace
}  // namespace hone::test
