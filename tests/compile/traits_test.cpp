#include <gtest/gtest.h>

#include "fixture.hpp"

namespace hone::test {
namespace {

Build build_with(const std::string& body, const std::string& before = "") {
  return build_of(before + "\n__global__ void k(float* x, int* n, float h) {" + body + "}");
}

Traits traits_of(const std::string& body, const std::string& before = "") {
  return build_with(body, before).traits;
}

/// Each global's name, with "written" and "escapes" where they hold.
std::string globals_of(const std::string& before, const std::string& body) {
  std::string text;
  for (const Global& global : build_with(body, before).globals) {
    text += (text.empty() ? "" : ", ") + global.name + (global.written ? " written" : "") +
            (global.escapes ? " escapes" : "");
  }
  return text;
}

TEST(Traits, PlainKernelHasNoneOfItsNeighbours) {
  const Traits traits = traits_of("n[threadIdx.x] += 1;", R"(
      __device__ __noinline__ void wait() { __syncthreads(); }
      __global__ __launch_bounds__(64) void other(float* x) { wait(); atomicAdd(x, 1 / x[1]); })");
  EXPECT_FALSE(traits.cooperates);
  EXPECT_FALSE(traits.has_atomics);
  EXPECT_FALSE(traits.uses_float);
  EXPECT_FALSE(traits.divides);
  EXPECT_FALSE(traits.limits_registers);
  EXPECT_EQ(traits.max_threads, 1024);
}

TEST(Traits, SharedMemoryBarriersAndWarpOperationsAreCooperation) {
  for (const char* body : {"__syncthreads();", "__syncwarp();", "*x = __shfl_down_sync(~0u, h, 1);",
                           "*n = __ballot_sync(~0u, h > 0);", "*n = __reduce_add_sync(~0u, *n);",
                           "extern __shared__ float s[]; s[threadIdx.x] = h; *x = s[*n];",
                           "asm volatile(\"{ bar.sync 1, 64; }\");"}) {
    EXPECT_TRUE(traits_of(body).cooperates) << body;
  }
}

TEST(Traits, CooperationIsSeenThroughCalls) {
  const std::string functions = R"(
      __device__ __noinline__ void inner() { __syncthreads(); }
      __device__ __noinline__ int outer(int n) { inner(); return n > 0 ? outer(n - 1) * n : 1; }
      __device__ int idle(int n) { return n; }
      __device__ int (*table[])(int) = {outer, idle};)";
  EXPECT_TRUE(traits_of("*n = outer(*n);", functions).cooperates);
  EXPECT_TRUE(traits_of("*n = table[*n](1);", functions).cooperates);
}

TEST(Traits, AtomicsAndTexturesAreSeen) {
  EXPECT_TRUE(traits_of("atomicAdd(x, h);").has_atomics);
  EXPECT_TRUE(traits_of("if (h > 0) *x = atomicCAS(n, 0, 1);").has_atomics);
  EXPECT_TRUE(traits_of("*x = tex1Dfetch<float>(*n, 0);").uses_textures);
}

TEST(Traits, OnlyPreciseFloatDivisionAndRootsCount) {
  EXPECT_TRUE(traits_of("*x /= h;").divides);
  EXPECT_TRUE(traits_of("*x = 1 / h;").divides);
  EXPECT_TRUE(traits_of("*x = sqrtf(h);").takes_roots);
  const Traits others = traits_of("x[0] = __fdividef(x[1], h); n[0] /= n[1]; x[2] = sqrt(.1 / h);");
  EXPECT_FALSE(others.divides);
  EXPECT_FALSE(others.takes_roots);
}

TEST(Traits, QuotientIsFollowedToAnInteger) {
  const std::string functions = R"(
      __device__ __noinline__ float ratio(float a, float b) { return a / b; }
      __device__ __noinline__ int cell(float a) { return a; })";
  for (const char* body :
       {"*n = *x / h;", "*x = floorf(*x / h + 1);", "*x = roundf(*x / h);", "*x = rintf(*x / h);",
        "*n = ceil(*x * (1 / h) + .1);", "*n = ratio(*x, h);", "*n = cell(*x / h);",
        "float a[32]; for (int i = 0; i < 32; ++i) a[i] = x[i] / h; *n = a[*n];",
        "__shared__ float s[32]; s[threadIdx.x] = *x / h; __syncthreads(); *n = s[0];",
        "*x = tex1D<float>(*n, *x / h);"}) {
    EXPECT_TRUE(traits_of(body, functions).quotient_becomes_integer) << body;
  }
}

TEST(Traits, QuotientThatStaysRealMayBeRelaxed) {
  for (const char* body :
       {"*x = sinf(*x / h);", "*x = cosf(*x / h);", "*x = expf(*x / h);", "*x = logf(*x / h);",
        "*x = tanhf(*x / h);", "x[0] /= h; *n = x[1];", "x[*n] = x[(int)h] / h;"}) {
    const Traits traits = traits_of(body);
    EXPECT_TRUE(traits.divides) << body;
    EXPECT_FALSE(traits.quotient_becomes_integer) << body;
  }
}

TEST(Traits, HandlesAreToldFromOtherNumbers) {
  const auto traits_with = [](const std::string& handle) {
    return build_of(R"(
      struct alignas(16) From { unsigned long long count, near, far; };
      __global__ void k(float* x, From from, unsigned long long count, unsigned long long other,
                        const unsigned long long* table) {
        x[count] = tex1Dfetch<float>()" +
                    handle + ", from.count); }")
        .traits;
  };
  const Traits direct = traits_with("*x > 0 ? from.near : other");
  EXPECT_THAT(direct.handles,
              testing::UnorderedElementsAre(PointerPlace{1, 8}, PointerPlace{3, 0}));
  EXPECT_FALSE(direct.has_other_handles);
  const Traits loaded = traits_with("table[count]");
  EXPECT_TRUE(loaded.handles.empty());
  EXPECT_TRUE(loaded.has_other_handles);
}

TEST(Traits, RootsAndQuotientsAreFollowedApart) {
  const Traits traits = traits_of("*n = sqrtf(h); *x /= h;");
  EXPECT_TRUE(traits.root_becomes_integer);
  EXPECT_FALSE(traits.quotient_becomes_integer);
}

TEST(Traits, LaunchBoundsLimitThreadsAndRegisters) {
  const Traits traits = build_of("__global__ void __launch_bounds__(96, 2) k() {}").traits;
  EXPECT_EQ(traits.max_threads, 96);
  EXPECT_TRUE(traits.limits_registers);
}

TEST(Globals, TablesReadByADynamicIndexHoldNoState) {
  EXPECT_EQ(globals_of("__device__ float g[8];", "x[*n] = g[*n];"), "g");
  EXPECT_EQ(globals_of("__constant__ float g[8];", "x[*n] = g[*n];"), "g");
  const Build build = build_with("*x = g[*n][1];", "__device__ double g[3][5];");
  EXPECT_EQ(build.globals.at(0).size, 120U);
  EXPECT_FALSE(build.is_stateful());
}

TEST(Globals, EveryWayOfWritingIsSeen) {
  const std::string before = R"(
      __device__ float g[8];
      __device__ __noinline__ void clear(float* p) { *p = 0; })";
  for (const char* body :
       {"g[1] = h;", "g[*n] = h;", "atomicAdd(g + 2, h);", "clear(g + *n);", "*(*n ? g : x) = h;",
        "memcpy(g, x, *n);", "float* all[4] = {x, g, x + 1, x + 2}; *all[*n] = h;"}) {
    EXPECT_EQ(globals_of(before, body), "g written") << body;
  }
}

TEST(Globals, AnotherKernelsWriteCounts) {
  EXPECT_EQ(globals_of("__device__ int g; __global__ void other() { g = 1; }", "*n = g;"),
            "g written");
}

TEST(Globals, StoredAddressEscapes) {
  EXPECT_EQ(globals_of("__device__ float g[8];", "*(float**)x = g + *n;"), "g written escapes");
  EXPECT_EQ(globals_of("__constant__ float g[8];", "*(float**)x = g;"), "g escapes");
  EXPECT_TRUE(build_with("*p = h;", "__device__ float g; __device__ float* p = &g;").is_stateful());
}

TEST(Globals, WriteThroughALocalTableOfAddressesIsSeen) {
  EXPECT_TRUE(build_with("float* const all[40] = {a, b, b, a, b}; *all[*n] = h;",
                         "__device__ float a[2], b[2];")
                  .is_stateful());
}

TEST(Globals, StaticInAFunctionIsState) {
  EXPECT_TRUE(build_with("static int calls; *n = ++calls;").is_stateful());
}

TEST(Globals, UsersNamesAreKeptAsWritten) {
  EXPECT_EQ(globals_of("__device__ int __count;", "++__count;"), "__count written");
  EXPECT_EQ(globals_of("namespace a { namespace { __device__ int g; } }", "*n = ++a::g;"),
            "a::g written");
}

TEST(Globals, CompilersStringsAndTablesAreLeftOut) {
  EXPECT_EQ(globals_of("struct B { __device__ virtual int f() { return 1; } };",
                       "printf(\"%s %f\", __func__, sin(1.0 * h)); *x = sinf(h); assert(*n);"
                       "const int t[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3};"
                       "n[1] = t[*n]; *(B**)(n + 2) = new B;"),
            "");
}

}  // namespace
}  // namespace hone::test
