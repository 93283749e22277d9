#include <gmock/gmock.h>

#include "model/mapping.hpp"
#include "passes/specimen.hpp"
#include "ptx/fixture.hpp"
#include "ptx/linking.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

ptx::Module module_after(const std::string& text, const std::vector<PassStep>& steps) {
  ptx::Module module = ptx::parse(text);
  ptx::run_passes(module, "k", steps);
  return module;
}

TEST(FoldShape, LeavesNoReadOfTheShapeAndRequiresTheBlock) {
  const Specimen specimen("sums[threadIdx.x] = blockDim.x * gridDim.y + blockDim.y * gridDim.x;",
                          {{3, 5}, {8, 1}});
  const Specimen::Rewritten variant = specimen.rewritten("-fold-shape");
  EXPECT_THAT(ptx::print(variant.module),
              AllOf(Not(HasSubstr("%ntid")), Not(HasSubstr("%nctaid"))));
  EXPECT_EQ(variant.variant.guard, (Guard{.block = Dim(8), .grid = Dim(3, 5)}));
  EXPECT_EQ(specimen.assembled(variant).traits.required_block, Dim(8));
}

TEST(FoldShape, RegisterCapStillHolds) {
  const Specimen hungry(R"(float v[48]; for (int s = 0; s < 48; ++s) v[s] = a[s * n + threadIdx.x];
      for (int r = 0; r < n; ++r) for (int s = 0; s < 48; ++s) v[s] = v[s] * v[(s + 7) % 48] + 1;
      for (int s = 0; s < 48; ++s) out[s * n + threadIdx.x] = v[s];)",
                        {1, 64});
  EXPECT_GT(hungry.assembled(hungry.rewritten("-fold-shape")).resources.registers, 40);
  EXPECT_LE(hungry.assembled(hungry.rewritten("-fold-shape -maxrregcount=40")).resources.registers,
            40);
}

TEST(FoldShape, AsManyThreadsMustFitAsBefore) {
  const ptx::Module module =
      module_after(".entry k() .maxntid 256 .minnctapersm 4 {}", {{"fix-block", {32, 4, 1}}});
  EXPECT_EQ(module.find("k")->product_of(".maxntid"), 0);
  EXPECT_EQ(module.find("k")->product_of(".minnctapersm"), 8);
}

TEST(FoldShape, BlockBeyondTheKernelsBoundsIsRefused) {
  for (const PassStep& step : {PassStep{"fix-block", {512, 1, 1}}, Mapping{512, 64}.step()}) {
    EXPECT_THAT([&] { module_after(".entry k() .maxntid 128 {}", {step}); },
                refuses("no block of 512"));
  }
}

TEST(FoldMembers, OnlyKnownBytesBecomeConstants) {
  const std::string head =
      ".entry k(.param .align 8 .b8 p[16]) { .reg .b16 h<3>; .reg .b32 r; .reg .b64 d;";
  const std::string text =
      head +
      "ld.param.v2.s8 {h0, h1}, [p]; ld.param.v2.u16 {h0, h1}, [p+4]; ld.param.u64 d, [p+8];"
      "ld.param.u32 r, [p+12]; ld.param.u32 r, [p]; }";
  const std::vector<Fold> members{
      {0, 1, 0xfe, 0}, {0, 1, 2, 1}, {0, 2, 9, 6}, {0, 4, 1, 8}, {0, 4, 2, 12}};
  EXPECT_EQ(ptx::print(module_after(text, {folding(members)})),
            ptx::print(ptx::parse(
                head + "mov.b16 h0, 0xFFFE; mov.b16 h1, 0x2;"
                       "ld.param.v2.u16 {h0, h1}, [p+4]; mov.b16 h1, 0x9;"
                       "mov.b64 d, 0x200000001; mov.b32 r, 0x2; ld.param.u32 r, [p]; }")));
  EXPECT_THAT([&] { module_after(text, {folding({{0, 8, 0, 12}})}); }, refuses("a fold takes"));
}

/// The count of blocks in a grid of 3 by 5, and then the turn at which each ran. The emulator runs
/// blocks in the order in which a GPU starts them.
Bytes turns_of_blocks(const PassStep& step, std::vector<Bytes> added = {}) {
  const ptx::Module module = module_after(R"(.entry k(.param .u64 p) {
      .reg .b64 %d<2>; .reg .b32 %r<3>;
      ld.param.u64 %d0, [p]; ld.global.u8 %r0, [%d0]; add.u32 %r0, %r0, 1; st.global.u8 [%d0], %r0;
      mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ctaid.y; mad.lo.u32 %r1, %r2, 3, %r1;
      cvt.u64.u32 %d1, %r1; add.u64 %d0, %d0, %d1; st.global.u8 [%d0+1], %r0; })",
                                          {step});
  Bytes memory(16);
  added.insert(added.begin(), copy_bytes(&emulator::global_base, 8));
  emulator::launch(module, "k", {{3, 5}, 1}, added, memory);
  return memory;
}

TEST(ReverseBlocks, LastArgumentSaysWhichBlockStarts) {
  EXPECT_EQ(turns_of_blocks({"reverse-blocks"}, {{0, 0, 0, 0}}),
            (Bytes{15, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
  EXPECT_EQ(turns_of_blocks({"reverse-blocks"}, {{1, 0, 0, 0}}),
            (Bytes{15, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}));
}

TEST(ReverseBlocks, DirectionFollowsTheCountOfRegroupedThreads) {
  const Specimen specimen("out[threadIdx.x] = blockIdx.x;", {4, 32});
  const Specimen::Rewritten variant = specimen.rewritten("-zigzag -remap=64");
  EXPECT_EQ(variant.geometry.direction, 9U);
  EXPECT_THAT(specimen.assembled(variant).traits.parameter_sizes,
              testing::ElementsAre(8, 8, 8, 8, 8, 8, 16, 4, Extra::bytes, 4));
}

TEST(OrderBlocks, BlocksWalkDownEachBand) {
  EXPECT_EQ(turns_of_blocks({"order-blocks", {2}}),
            (Bytes{15, 1, 3, 5, 2, 4, 6, 7, 9, 11, 8, 10, 12, 13, 14, 15}));
}

TEST(OrderBlocks, PinIsIgnoredWhereBlocksMayWaitForOneAnother) {
  const Specimen waiting("while (*(volatile unsigned*)sums != blockIdx.x) {}", {{4, 8}, 32});
  for (const char* flag : {"-block-order=4", "-zigzag"}) {
    EXPECT_THAT(waiting.rewritten(flag).warnings,
                testing::ElementsAre(HasSubstr("is ignored: blocks keep their order")));
  }
}

TEST(AwaitPrevious, NoLoadCanComeBeforeTheWait) {
  const Specimen specimen("out[threadIdx.x] = __ldg(a + threadIdx.x);", {4, 32});
  const Specimen::Rewritten variant = specimen.rewritten("-overlap -coarsen=2 -block-order=4");
  EXPECT_EQ(ptx::each<ptx::Instruction>(variant.module.find("k")->body).front()->opcode,
            "griddepcontrol.wait");
  EXPECT_THAT(ptx::print(specimen.rewritten("").module), HasSubstr(".nc"));
  EXPECT_THAT(ptx::print(variant.module), Not(HasSubstr(".nc.")));
  EXPECT_TRUE(variant.geometry.overlaps);
  EXPECT_NO_THROW((void)specimen.assembled(variant));
}

TEST(AwaitPrevious, ProgramsConstantsAreReadCoherentlyToo) {
  ptx::Module module = module_after(
      ".version 7.0 .target sm_75 .const .u32 c; .entry k() { .reg .b32 r; ld.const.u32 r, [c]; }",
      {{"await-previous"}});
  ptx::reach_variables_by_address(module, {{"c", "slot"}});
  EXPECT_THAT(ptx::print(module),
              AllOf(HasSubstr("ld.global.u32"), HasSubstr("7.8"), HasSubstr("sm_90")));
}

TEST(AwaitPrevious, PinIsIgnoredBeforeHopper) {
  const Specimen::Rewritten variant =
      Specimen("out[0] = 1;", {1, 1}, "sm_80").rewritten("-overlap");
  EXPECT_FALSE(variant.geometry.overlaps);
  EXPECT_THAT(variant.warnings, testing::ElementsAre(HasSubstr("needs sm_90")));
}

}  // namespace
}  // namespace hone::test
