#include <gmock/gmock.h>

#include "passes/specimen.hpp"
#include "ptx/fusion.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"

namespace hone::test {
namespace {

/// The opcodes after the pass that are none of its own, with "bra" for each of its tests.
std::string outline_of(const std::string& statements) {
  ptx::Module module =
      ptx::parse(".entry k() { .reg .f32 %f<9>; .reg .b64 %rd; .reg .pred %p; " + statements + "}");
  ptx::run_passes(module, "k", {{"inline-quotients"}});
  std::string outline;
  for (const ptx::Instruction* instruction : ptx::each<ptx::Instruction>(module.find("k")->body)) {
    const std::string& first = instruction->operands.at(0).text;
    if (!first.starts_with("%hone")) {
      const bool is_straight = instruction->operands.back().text.starts_with("%hone");
      outline += is_straight ? "straight " : std::string(instruction->operation()) + ' ';
    }
  }
  return outline;
}

TEST(InlineDiv, OneTestServesARunAndOnlyWhatFollowsFromItIsRepeated) {
  EXPECT_EQ(outline_of("div.rn.f32 %f1, %f0, %f8; ld.global.f32 %f2, [%rd]; "
                       "fma.rn.f32 %f3, %f1, %f2, %f2; sqrt.rn.f32 %f4, %f3;"),
            "straight ld fma straight bra div fma sqrt ");
}

TEST(InlineDiv, NothingDoubtfulIsStoredOrDecidesABranch) {
  EXPECT_EQ(outline_of("rcp.rn.f32 %f1, %f0; st.global.f32 [%rd], %f1;"), "straight bra rcp st ");
  EXPECT_EQ(outline_of("rcp.rn.f32 %f1, %f0; setp.lt.f32 %p, %f1, %f0; @%p bra end; end:"),
            "straight setp bra rcp setp bra ");
}

TEST(InlineDiv, OperandIsKeptUntilTheTest) {
  EXPECT_EQ(outline_of("rcp.rn.f32 %f1, %f0; mov.f32 %f0, %f2;"), "straight bra rcp mov ");
  EXPECT_EQ(outline_of("div.rn.f32 %f0, %f0, %f1;"), "div ");
}

TEST(InlineDiv, ProductAndSumThatMayFuseStayTogether) {
  EXPECT_EQ(outline_of("rcp.rn.f32 %f1, %f0; mul.f32 %f2, %f1, %f1; add.f32 %f3, %f2, %f0;"),
            "straight bra rcp mul add ");
  EXPECT_EQ(outline_of("rcp.rn.f32 %f1, %f0; mul.f32 %f2, %f0, %f0; add.f32 %f3, %f2, %f1;"),
            "straight bra rcp mul add ");
}

TEST(InlineDiv, ProductThatAQuotientKeptFromItsSumStaysUnfused) {
  ptx::Module module = ptx::parse(R"(.entry k() {
      mul.f32 a, x, x; rcp.rn.f32 b, x; add.f32 c, a, b; mul.f32 d, x, c; sub.f32 e, d, x; })");
  ptx::Body& known = module.find("k")->body;
  EXPECT_THAT(ptx::fix_unfused_products(known), testing::ElementsAre(testing::Pair(3, 4)));
  EXPECT_EQ(std::get<ptx::Instruction>(known[0]).opcode, "mul.rn.f32");
  EXPECT_EQ(std::get<ptx::Instruction>(known[3]).opcode, "mul.f32");
}

TEST(InlineDiv, OnlyHardOperandsTakeTheLongWay) {
  const auto divisions = [](const std::string& dividend) {
    const Specimen specimen("out[threadIdx.x] = __fdiv_rn(" + dividend + ", -a[threadIdx.x]);",
                            {1, 32});
    emulator::Counts counts;
    EXPECT_EQ(specimen.emulated(specimen.rewritten("-inline-div"), &counts),
              specimen.emulated(specimen.rewritten("")));
    return counts["div.rn.f32"];
  };
  EXPECT_EQ(divisions("float(threadIdx.x % 2)"), 0);
  EXPECT_EQ(divisions("threadIdx.x < 5 ? 1e-40f : 2.0f"), 5);
}

}  // namespace
}  // namespace hone::test
