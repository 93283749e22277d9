#include <gmock/gmock.h>

#include "model/mapping.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

struct IndependenceSample {
  const char* name;
  const char* statement;
  Independence expected;
};

constexpr std::array independence_samples{
    IndependenceSample{"plain", "p[i] = p[i] * 2 + threadIdx.y;", Independence::threads},
    IndependenceSample{"sum", "atomicAdd(p, i);", Independence::threads},
    IndependenceSample{"assertion", "assert(p[i] != 0);", Independence::threads},
    IndependenceSample{"shared", "__shared__ int s[9]; s[i] = i; p[i] = s[p[0]];",
                       Independence::blocks},
    IndependenceSample{"barrier", "p[i] = 1; __syncthreads(); p[i] += p[1];", Independence::blocks},
    IndependenceSample{"shuffle", "p[i] = __shfl_down_sync(~0u, p[i], 1);", Independence::blocks},
    IndependenceSample{"vote", "p[i] = __activemask();", Independence::blocks},
    IndependenceSample{"warp_barrier", "__syncwarp();", Independence::blocks},
    IndependenceSample{"lane", R"(asm("mov.u32 %0, %%laneid;" : "=r"(p[i]));)",
                       Independence::blocks},
    IndependenceSample{"ticket", "p[1 + atomicAdd(p, 1)] = i;", Independence::none},
    IndependenceSample{"lock", "while (atomicCAS(p, 0, 1) != 0) {}", Independence::none},
    IndependenceSample{"polling", "p[i] = *(volatile int*)p;", Independence::none},
    IndependenceSample{"fence", "p[i] = 1; __threadfence();", Independence::none},
    IndependenceSample{"printing", R"(printf("%d", i);)", Independence::none},
    IndependenceSample{"heap", "*(void**)p = malloc(i);", Independence::none}};

class Independences : public testing::TestWithParam<IndependenceSample> {};

TEST_P(Independences, AreFoundInTheKernelAndThroughCalls) {
  const std::string statement = GetParam().statement;
  const std::string index = "blockIdx.x * blockDim.x + threadIdx.x";
  EXPECT_EQ(build_of("__global__ void k(int* p) { const int i = " + index + ";" + statement + "}")
                .traits.independence,
            GetParam().expected);
  // A pass cannot give a function other indices, so one that reads them pins everything.
  EXPECT_EQ(build_of("__device__ __noinline__ void f(int* p, int i) {" + statement +
                     "} __global__ void k(int* p) { f(p, " + index + "); }")
                .traits.independence,
            contains(statement, "threadIdx") ? Independence::none : GetParam().expected);
}

INSTANTIATE_TEST_SUITE_P(Each, Independences, testing::ValuesIn(independence_samples),
                         [](const auto& each) { return each.param.name; });

Independence independence_in(const std::string& text) {
  const ptx::Module module = ptx::parse(text);
  return analyze_independence(module, *module.find("k"));
}

TEST(Independence, WhatNoPassCouldFollowTakesItAway) {
  EXPECT_EQ(independence_in(".entry k() { ret; }"), Independence::threads);
  EXPECT_EQ(independence_in(".entry k() { novel.b32 a; }"), Independence::none);
  EXPECT_EQ(independence_in(".entry k() { mov.v4.u32 {a, b, c, d}, %tid; }"), Independence::none);
  EXPECT_EQ(independence_in(".entry k() { mov.u16 a, %tid.x; }"), Independence::none);
  EXPECT_EQ(independence_in(".entry k() .reqnctapercluster 2 { ret; }"), Independence::none);
  EXPECT_EQ(independence_in(".func f() { exit; } .entry k() { call f; }"), Independence::blocks);
}

TEST(Independence, PassesCheckItThemselves) {
  const auto run = [](const std::string& body, const PassStep& step) {
    ptx::Module module = ptx::parse(".entry k() {" + body + "}");
    ptx::run_passes(module, "k", {step});
  };
  EXPECT_THAT([&] { run("bar.sync 0;", Mapping{.block = 32, .threads = 64}.step()); },
              refuses("depend on one another"));
  EXPECT_THAT([&] { run("membar.gl;", {"order-blocks", {4}}); }, refuses("depend on their order"));
  EXPECT_THAT([&] { run("membar.gl;", {"reverse-blocks"}); }, refuses("depend on their order"));
}

}  // namespace
}  // namespace hone::test
