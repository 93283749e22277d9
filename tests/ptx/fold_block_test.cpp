#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"

namespace hone::test {
namespace {

std::string rewritten(const std::string& text, const std::vector<PassStep>& steps) {
  ptx::Module module = ptx::parse(text);
  ptx::run_passes(module, "k", steps);
  return ptx::print(module);
}

TEST(FoldBlock, MakesEachSizeAConstant) {
  EXPECT_EQ(rewritten(".entry k() { mov.u32 a, %ntid.x; @p mov.u16 b, %ntid.y;"
                      "cvt.u64.u32 c, %ntid.z; mov.u32 d, %tid.x; }",
                      {folded(8, 4, 2)}),
            rewritten(".entry k() { mov.u32 a, 8; @p mov.u16 b, 4;"
                      "cvt.u64.u32 c, 2; mov.u32 d, %tid.x; }",
                      {}));
}

TEST(FoldBlock, LeavesOtherKernelsAndWhatTheyMayCall) {
  const std::string text =
      ".func f() { mov.u32 a, %ntid.x; } .entry other() { mov.u32 a, %ntid.x; call f; }"
      ".entry k() { call f; }";
  EXPECT_EQ(rewritten(text, {folded(64)}), rewritten(text, {}));
}

TEST(FoldBlock, RefusesWhatIsNoBlock) {
  for (const PassStep& step : {PassStep{"fold-block"}, folded(0), folded(1, 1025)}) {
    EXPECT_THAT([&] { rewritten(".entry k() {}", {step}); }, refuses("three sizes"));
  }
}

TEST(Passes, RunInTheirOrder) {
  EXPECT_THAT(rewritten(".entry k() { mov.u32 a, %ntid.x; }", {folded(32), folded(64)}),
              testing::HasSubstr("a, 32;"));
}

TEST(Passes, UnknownPassOrKernelIsRefused) {
  EXPECT_THAT([] { rewritten(".entry k() {}", {{"novel"}}); }, refuses("no PTX pass 'novel'"));
  EXPECT_THAT([] { rewritten(".func k() {}", {folded(1)}); }, refuses("no kernel 'k'"));
}

}  // namespace
}  // namespace hone::test
