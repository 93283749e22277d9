#include <gmock/gmock.h>

#include "model/constants.hpp"
#include "passes/specimen.hpp"
#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

const std::string uses_whole_plan = R"(
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[i] = (b[i] + 999u) / plan.width + (b[i] & plan.mask) * plan.back + (plan.far + i) / 7;
    out[i] = __fmul_rn(a[i], plan.gain);)";

std::vector<std::string> names_of_constants(const std::vector<Constant>& constants) {
  std::vector<std::string> names(constants.size());
  std::ranges::transform(constants, names.begin(), name_of);
  return names;
}

std::vector<std::string> constants_in(const std::string& variables, const std::string& body) {
  const Source source =
      text_source(variables + "__global__ void k(int* p, float* q) {" + body + '}');
  return names_of_constants(compile(nvrtc(), source, {"k"}, "compute_80").traits.constants);
}

TEST(ConstantsOfAKernel, AreTheIntegersAtFixedPlaces) {
  EXPECT_THAT(constants_in("namespace n { static __constant__ int nx; } __constant__ int2 pad;"
                           "__constant__ int taps[2000];",
                           "*p = *p / n::nx + pad.x * pad.y + taps[3] + taps[128] + taps[p[1]];"),
              UnorderedElementsAre("nx", "pad+0", "pad+4", "taps+12"));
}

TEST(ConstantsOfAKernel, AreNoFloatsPointersOrVariablesThatKernelsMayWrite) {
  EXPECT_THAT(constants_in("__constant__ float dt, copied; __constant__ int* table;"
                           "__device__ int count;",
                           "*p = table[*p] + count; q[0] *= dt; q[1] = copied;"),
              IsEmpty());
}

TEST(FoldConstants, LeavesNoDivisionWhileTheValuesHold) {
  const Specimen specimen(uses_whole_plan, {.grid = 2, .block = 32});
  const auto folded = specimen.rewritten("-fold=all");
  EXPECT_THAT(names_of_constants(folded.variant.guard.constants),
              UnorderedElementsAre("plan+0", "plan+8", "plan+12", "plan+14"));
  emulator::Counts plain;
  emulator::Counts counts;
  EXPECT_EQ(specimen.emulated(folded, &counts), specimen.emulated(specimen.rewritten(""), &plain));
  EXPECT_EQ(plain["div.u32"], 64);
  EXPECT_EQ(counts["div.u32"], 0);
}

TEST(FoldConstants, IsRightWhicheverByteTheHostHasWrong) {
  for (const std::size_t byte : {0, 4, 8, 11, 12, 13, 14}) {
    const Specimen specimen(uses_whole_plan, {.grid = 2, .block = 32, .mistaken_byte = byte});
    const Bytes plain = specimen.emulated(specimen.rewritten(""));
    for (const char* flags : {"-fold=all", "-fold=all -coarsen=4v -remap=8 -zigzag -overlap"}) {
      emulator::Counts counts;
      EXPECT_EQ(specimen.emulated(specimen.rewritten(flags), &counts), plain) << byte << flags;
      EXPECT_EQ(counts["div.u32"], 64) << byte << flags;
    }
  }
}

TEST(FoldConstants, SwitchOfTheTrialsLeadsToTheOtherBody) {
  const Specimen specimen(uses_whole_plan, {.grid = 2, .block = 32});
  auto folded = specimen.rewritten("-fold=all");
  for (ptx::Declaration* variable : ptx::each<ptx::Declaration>(folded.module.items)) {
    if (variable->name == unfolding_switch) {
      const ptx::Module set = ptx::parse(".const .align 4 .b8 " + variable->name + "[4] = {1};");
      *variable = std::get<ptx::Declaration>(set.items.back());
    }
  }
  emulator::Counts counts;
  EXPECT_EQ(specimen.emulated(folded, &counts), specimen.emulated(specimen.rewritten("")));
  EXPECT_EQ(counts["div.u32"], 64);
}

TEST(FoldConstants, TakesOnlyThoseThatArePinned) {
  const Specimen specimen(uses_whole_plan, {.grid = 1, .block = 32});
  EXPECT_THAT(specimen.rewritten("-fold=plan+8").variant.guard.constants,
              ElementsAre(Constant{"plan", 8, 4, false, 6}));
  EXPECT_THAT(specimen.rewritten("-fold=plan+16").warnings, ::testing::SizeIs(1));
}

TEST(FoldConstants, LooksAtThemOnlyOnceTheKernelBeforeHasEnded) {
  const Specimen specimen(uses_whole_plan, {.grid = 1, .block = 32});
  const std::string text = ptx::print(specimen.rewritten("-fold=all -overlap").module);
  EXPECT_LT(text.find("griddepcontrol.wait"), text.find("ld.const"));
}

TEST(FoldConstants, BothBodiesShareTheirMemory) {
  const Specimen specimen(R"(
      __shared__ float tile[256];
      float own[64];
      for (int s = 0; s < 64; ++s) own[s] = a[s] * s;
      tile[threadIdx.x] = own[b[threadIdx.x] % plan.width];
      __syncthreads();
      out[threadIdx.x] = tile[threadIdx.x ^ 1];)",
                          {.grid = 1, .block = 256});
  const Resources plain = specimen.assembled(specimen.rewritten("")).resources;
  const Resources folded = specimen.assembled(specimen.rewritten("-fold=plan+8")).resources;
  EXPECT_EQ(folded.shared_bytes, plain.shared_bytes);
  EXPECT_EQ(folded.stack_bytes, plain.stack_bytes);
  EXPECT_GT(folded.stack_bytes, 0);
}

}  // namespace
}  // namespace hone::test
