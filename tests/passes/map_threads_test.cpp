#include <gmock/gmock.h>

#include "model/mapping.hpp"
#include "passes/specimen.hpp"
#include "ptx/fixture.hpp"
#include "ptx/printer.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string along_x = "const int i = blockIdx.x * blockDim.x + threadIdx.x;";
const std::string in_plane = along_x + "const int j = blockIdx.y * blockDim.y + threadIdx.y;";
const std::string byte_copy = along_x + "if (i < n) bytes[i] = b[i] + 1;";

/// What the variant runs, once it is seen to assemble and to give the plain results.
emulator::Counts counts_of(const Specimen& specimen, const std::string& flags) {
  emulator::Counts counts;
  const Specimen::Rewritten variant = specimen.rewritten(flags);
  EXPECT_THAT(variant.warnings, testing::IsEmpty());
  const Bytes after = specimen.emulated(variant, &counts);
  EXPECT_TRUE(after == specimen.emulated(specimen.rewritten(""))) << flags;
  EXPECT_TRUE(after != specimen.memory());
  EXPECT_EQ(specimen.assembled(variant).traits.required_block, variant.geometry.block);
  return counts;
}

/// The opcodes of its global accesses, as they stand in the text.
std::vector<std::string> accesses_of(const Specimen& specimen, const std::string& flags) {
  const ptx::Module module = specimen.rewritten(flags).module;
  std::vector<std::string> accesses;
  for (const auto* instruction : ptx::each<ptx::Instruction>(module.find("k")->body)) {
    if (instruction->has("global") && instruction->operation() != "cvta") {
      accesses.emplace_back(instruction->operation());
    }
  }
  return accesses;
}

TEST(MapThreads, NarrowAccessesAreSeen) {
  const auto has_any = [](const std::string& body) {
    const Specimen specimen(body, {8, 32});
    return specimen.assembled(specimen.rewritten("")).traits.has_narrow_accesses;
  };
  EXPECT_TRUE(has_any(byte_copy));
  EXPECT_FALSE(has_any(along_x + "wide[i] = a[i];"));
}

TEST(MapThreads, ThreadsBeyondTheCallDoNothing) {
  const Specimen unguarded(along_x + "atomicAdd(sums + i % 8, i);", {5, 7});
  for (const char* flags : {"-remap=32", "-remap=4x8t", "-coarsen=4", "-remap=8 -coarsen=2x2",
                            "-remap=32 -fold-shape=grid"}) {
    EXPECT_EQ(counts_of(unguarded, flags)["atom.global.add.u32"], 35U) << flags;
  }
}

TEST(MapThreads, RealBlocksCoverTheirTiles) {
  const Specimen specimen(byte_copy, {{10, 6}, {8, 4}});
  const Geometry turned = specimen.rewritten("-remap=2x32t -coarsen=4").geometry;
  EXPECT_EQ(turned.block, Dim(32, 2));
  EXPECT_EQ(turned.grid, Dim(10, 1));
  EXPECT_EQ(turned.extra.value().threads, Dim(80, 24));
  EXPECT_EQ(turned.extra.value().position, 8U);
}

TEST(MapThreads, LanesLoadBeforeAnyOfThemStores) {
  EXPECT_THAT(accesses_of(Specimen(byte_copy, {8, 32, 256}), "-coarsen=3"),
              ElementsAre("ld", "ld", "ld", "st", "st", "st", "ld", "st"));
}

TEST(MapThreads, LanesLoadWhatTheyShareOnce) {
  const Specimen product(in_plane +
                             "float s = 0; for (int m = 0; m < n; ++m)"
                             "  s = __fmaf_rn(a[j * n + m], a[m * n + i], s);"
                             "out[j * n + i] = s;",
                         {{2, 2}, {8, 8}, 16});
  constexpr unsigned terms = 16 * 16 * 16;
  EXPECT_EQ(counts_of(product, "-remap=8x8")["ld.global.f32"], 2 * terms);
  EXPECT_EQ(counts_of(product, "-coarsen=2x2")["ld.global.f32"], terms);
}

TEST(MapThreads, NeighboursAccessesMergeWhereTheyAreAligned) {
  emulator::Counts counts = counts_of(Specimen(byte_copy, {8, 32, 254}), "-coarsen=4v");
  EXPECT_EQ(counts["ld.global.v4.u8"], 63U);
  EXPECT_EQ(counts["st.global.v4.u8"], 63U);
  EXPECT_EQ(counts["ld.global.u8"], 2U) << "the lanes that part at the end run in turn";

  counts = counts_of(Specimen(byte_copy, {8, 32, 256, 1}), "-coarsen=4v");
  EXPECT_EQ(counts["ld.global.v4.u8"], 0U);
  EXPECT_EQ(counts["ld.global.u8"], 256U);

  counts = counts_of(Specimen(along_x + "bytes[i + n] = b[i];", {8, 32, 1}), "-coarsen=4v");
  EXPECT_EQ(counts["ld.global.v4.u8"], 64U);
  EXPECT_EQ(counts["st.global.u8"], 256U);

  counts = counts_of(Specimen(along_x + "wide[i] = a[i];", {8, 32}), "-coarsen=8v");
  EXPECT_EQ(counts["ld.global.v4.f32"], 64U);
  EXPECT_EQ(counts["st.global.v2.f64"], 128U);
}

TEST(MapThreads, AccessesOfOtherStridesDoNotMerge) {
  for (const char* index : {"(unsigned char)(i + 254)", "i / 2", "255 - i", "i ^ 1", "b[i]"}) {
    const Specimen specimen(cat(along_x, "bytes[i] = a[", index, "] > 0.75f;"), {8, 32});
    EXPECT_FALSE(counts_of(specimen, "-coarsen=4v").contains("ld.global.v4.f32")) << index;
  }
}

// Lane 2's index wraps to 0, so its address lies 4 GiB below its neighbour's.
TEST(MapThreads, IndexThatWrapsAmongNeighboursDoesNotMerge) {
  const Specimen specimen(along_x + "bytes[i] = (b - 0xfffffffeLL)[unsigned(i - n)];", {1, 4, 2});
  EXPECT_THAT(ptx::print(specimen.rewritten("-remap=1 -coarsen=4v").module),
              HasSubstr("ld.global.v4.u8"));
  for (const char* flags : {"", "-remap=1 -coarsen=4v"}) {
    EXPECT_THAT([&] { (void)specimen.emulated(specimen.rewritten(flags)); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("1 bytes is out of bounds")));
  }
}

TEST(MapThreads, LanesThatCouldPartAfterAStoreRunInTurn) {
  const Specimen late(along_x + "out[i] = 1; for (int s = 0; s < b[i] % 4; ++s) bytes[i] += s;",
                      {8, 32});
  EXPECT_THAT(ptx::print(late.rewritten("-coarsen=4").module), Not(HasSubstr("hone_parts")));
  (void)counts_of(late, "-coarsen=4");
}

TEST(MapThreads, LanesNeverShareTheCarryFlag) {
  const Specimen carrying(along_x + R"(unsigned low = i, high = 0;
      asm("add.cc.u32 %0, %0, -9; addc.u32 %1, %1, 0;" : "+r"(low), "+r"(high)); sums[i] = high;)",
                          {8, 32});
  const Specimen::Rewritten variant = carrying.rewritten("-coarsen=4");
  EXPECT_THAT(ptx::print(variant.module), Not(HasSubstr("hone_parts")));
  EXPECT_NO_THROW((void)carrying.assembled(variant));
}

TEST(MapThreads, EachLaneHasItsOwnLocalArray) {
  const Specimen specimen(
      along_x +
          "int t[8]; for (int s = 0; s < 8; ++s) t[s] = b[i + s]; t[n] = 0; sums[i] = t[i % 8];",
      {8, 32, 3});
  EXPECT_THAT(ptx::print(specimen.rewritten("-coarsen=2").module),
              HasSubstr("hone1_0___local_depot"));
  (void)counts_of(specimen, "-coarsen=2");
}

TEST(MapThreads, LargeLocalArrayIsNotMultiplied) {
  const Specimen specimen(
      along_x + "int t[512]; for (int s = 0; s < 512; ++s) t[s] = s * n; sums[i] = t[b[i]];",
      {8, 32, 3});
  EXPECT_EQ(specimen.assembled(specimen.rewritten("-coarsen=4")).resources.stack_bytes, 2048);
}

TEST(MapThreads, PinIsIgnoredWhereAConstantBlockWouldChangeAQuotient) {
  const Specimen specimen(along_x + "sums[i] = int(__fdividef(a[i], blockDim.x));", {8, 41});
  EXPECT_THAT(specimen.rewritten("-remap=64").warnings,
              ElementsAre(HasSubstr("approximate quotient")));
}

TEST(MapThreads, PinIsIgnoredWhereThreadsWorkTogether) {
  const Specimen specimen(along_x + "out[i] = __shfl_xor_sync(~0u, a[i], 1);", {8, 32});
  const Specimen::Rewritten variant = specimen.rewritten("-remap=64 -coarsen=2");
  EXPECT_THAT(variant.variant.recipe.passes, testing::IsEmpty());
  EXPECT_THAT(variant.warnings, ElementsAre(HasSubstr("-remap=64 is ignored: threads are not"),
                                            HasSubstr("-coarsen=2 is ignored")));
}

TEST(MapThreads, GridAtItsLimitsRunsAnotherVariant) {
  const Variant variant = Specimen(byte_copy, {8, {32, 8}}).rewritten("-remap=64").variant;
  const auto serves = [&](const Dim& blocks) {
    const Shape shape = grid(blocks, {32, 8});
    return holds_for_shape(variant.guard, variant.launch, shape.data()) &&
           fits_within(geometry_of(variant.launch, shape.data()).grid, max_grid);
  };
  EXPECT_TRUE(serves({1 << 26, 8191}));
  EXPECT_FALSE(serves((1 << 26) + 1)) << "its places would not fit 32 bits";
  EXPECT_FALSE(serves({1, 8192})) << "it would have too many rows of real blocks";
  EXPECT_FALSE(serves({1, 65536})) << "CUDA refuses the call itself";
}

TEST(MapThreads, RefusesWhatIsNoMapping) {
  for (const PassStep& step :
       {PassStep{"map-threads"}, Mapping{.block = 0}.step(), Mapping{.threads = {32, 64}}.step(),
        Mapping{.lanes_x = 8, .lanes_y = 4}.step(), Mapping{.grid = Dim(1, 65536)}.step()}) {
    EXPECT_THAT([&] { (void)Mapping::of(step.arguments); }, refuses("map-threads takes"));
  }
}

}  // namespace
}  // namespace hone::test
