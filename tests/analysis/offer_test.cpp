#include <gmock/gmock.h>

#include "analysis/kernels.hpp"
#include "compile/fixture.hpp"
#include "search/prefetcher.hpp"
#include "space/launches.hpp"
#include "space/objection.hpp"
#include "support/text.hpp"

// What the axes make of real kernels' traits.
namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Build hopper_build(const std::string& text, const std::string& kernel, const Flags& flags = {}) {
  return compile(nvrtc(), text_source(text), {kernel, flags}, "sm_90");
}

/// Of a kernel whose arguments are pointers a, b and c, all apart.
std::vector<std::string> offered(std::string_view axis, const Build& build) {
  LaunchInfo launch_info{std::make_shared<const Build>(build), grid(1, 256).data()};
  launch_info.arguments.emplace();
  for (const char* name : {"a", "b", "c"}) {
    const std::uint64_t start = 4096 * (launch_info.arguments->size() + 1);
    launch_info.arguments->push_back(
        {.name = name, .kind = TypeKind::pointer, .size = 8, .reach = {{start, start + 4096}}});
  }
  return find_axis(axis)->offer(launch_info).values;
}

Build with_three_pointers(const std::string& body) {
  return hopper_build(cat("__global__ void k(int* a, const int* b, int* c) {", body, "}"), "k");
}

TEST(Offers, AKernelThatPollsKeepsItsLoadsAsTheyAre) {
  const Build build = hopper_build(polling_source, "consume");
  EXPECT_THAT(offered("restrict", build), IsEmpty());
  EXPECT_THAT(offered("dlcm", build), IsEmpty());
}

TEST(Offers, LoadsThatEvictWhatLaterLaunchesNeedAreNotTried) {
  EXPECT_THAT(offered("dlcm", with_three_pointers("a[threadIdx.x] += b[threadIdx.x];")),
              ElementsAre("cg"));
}

TEST(Offers, BarriersAndReductionsLeaveRestrictOnWhatIsOnlyRead) {
  for (const char* body : {"c[threadIdx.x] = *b; __syncthreads(); a[threadIdx.x] = c[0] + b[1];",
                           "atomicAdd(a + b[threadIdx.x], 1); atomicMax(c, *b);"}) {
    const Build build = with_three_pointers(body);
    EXPECT_THAT(offered("restrict", build), ElementsAre("b")) << body;
    EXPECT_THAT(offered("dlcm", build), ElementsAre("cg")) << body;
  }
}

TEST(Offers, ATensorStoreMayGoToAnyArgument) {
  const Build build = with_three_pointers(R"(
      __shared__ __align__(128) int tile[256];
      tile[threadIdx.x] = b[threadIdx.x];
      __syncthreads();
      asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group [%0, {%1}], [%2];"
                   :: "l"(c), "r"(0), "r"((unsigned)__cvta_generic_to_shared(tile)) : "memory");
      a[threadIdx.x] = b[threadIdx.x];)");
  EXPECT_EQ(build.traits.unknown, "");
  EXPECT_THAT(offered("restrict", build), IsEmpty());
}

TEST(Offers, NothingIsAssumedBesideAnUnknownInstruction) {
  Build build = with_three_pointers("*a = *b + *c;");
  ASSERT_THAT(offered("align", build), ElementsAre("a,b,c"));
  build.traits.unknown = "teleport";
  EXPECT_THAT(offered("align", build), IsEmpty());
  EXPECT_THAT(offered("restrict", build), IsEmpty());
}

TEST(Offers, ABulkStoreMakesAProgramStateful) {
  EXPECT_TRUE(hopper_build(bulk_store_source, "fill_table").is_stateful());
}

TEST(Offers, OtherParametersMayNotTieTheKernelToABlock) {
  const Space space = make_space(threads(5000));
  Build tied = plain_build();
  tied.traits.block_uses.assign(3, BlockUse::fixed);
  EXPECT_EQ(objection(space, space.baseline(), plain_build()), "");
  EXPECT_THAT(objection(space, space.baseline(), tied), HasSubstr("threads() picks the block"));
}

TEST(Stack, RecursionIndirectCallsAndAllocaHaveNoBound) {
  const auto is_unbounded = [](const std::string& body) {
    return build_of(cat(R"(
        __device__ int even(int n);
        __device__ __noinline__ int odd(int n) { return n > 0 ? even(n - 1) * n + 1 : 0; }
        __device__ __noinline__ int even(int n) { return n > 0 ? odd(n - 1) * n + 2 : 1; }
        __device__ __noinline__ int leaf(int n) { return n * n; }
        __global__ void k(int* n, int (*f)(int)) {)",
                        body, "}"))
        .traits.has_unbounded_stack;
  };
  EXPECT_FALSE(is_unbounded("*n = leaf(leaf(*n));"));
  EXPECT_TRUE(is_unbounded("*n = odd(*n);"));
  EXPECT_TRUE(is_unbounded("*n = f(*n);"));
  EXPECT_TRUE(is_unbounded(R"(long p; asm volatile("alloca.u64 %0, 64;" : "=l"(p)); *n = p;)"));
}

TEST(Stack, NoVariantTakesMoreForEachLevelThanTheBaseline) {
  const Build baseline = hopper_build(recursion_source, "tree");
  ASSERT_EQ(baseline.traits.frames.size(), 1U);
  EXPECT_LE(3 * baseline.traits.frames[0].bytes, 1024) << "the GPU's test goes three levels deep";
  const Space space = make_space(grid(1, 32), "", baseline);
  const auto verdict = [&](const Build& build) {
    Candidate candidate{std::make_shared<const Build>(build)};
    return admit(space, space.baseline(), candidate);
  };
  EXPECT_EQ(verdict(baseline), "");
  EXPECT_THAT(verdict(hopper_build(recursion_source, "tree", {"--maxrregcount=32"})),
              HasSubstr("its stack may overflow: descend("));
  Build larger = baseline;
  larger.resources.stack_bytes += 8;
  EXPECT_THAT(verdict(larger), HasSubstr("its stack may overflow: the kernel"));
}

}  // namespace
}  // namespace hone::test
