#include "ptx/flow_graph.hpp"

#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

std::vector<ptx::BasicBlock> blocks_of(const std::string& body) {
  return ptx::flow_graph(*ptx::parse(cat(".entry k() {", body, '}')).find("k"));
}

/// Each block's successors, with x where it may leave the function: "12 2 x".
std::string edges_of(const std::string& body) {
  std::vector<std::string> edges;
  for (const ptx::BasicBlock& block : blocks_of(body)) {
    std::string& text = edges.emplace_back();
    for (const std::size_t successor : block.successors) {
      text += std::to_string(successor);
    }
    text += block.may_leave ? "x" : "";
  }
  return join(edges, " ");
}

TEST(FlowGraph, StraightCodeIsOneBlock) {
  EXPECT_EQ(edges_of(""), "x");
  EXPECT_EQ(edges_of("mov.b32 a, 1; only_for_debugging: { call f; } ret;"), "x");
}

TEST(FlowGraph, BranchesPartAndJoin) {
  const std::string diamond = "@p bra other; mov.b32 a, 1; bra.uni end; other: neg.s32 a, a; end:";
  EXPECT_EQ(edges_of(diamond), "12 3 3 x");
  const auto blocks = blocks_of(diamond);
  EXPECT_THAT(blocks.at(3).predecessors, testing::ElementsAre(1, 2));
  EXPECT_EQ(blocks[2].begin, 3);
  EXPECT_EQ(blocks[2].end, 5);
}

TEST(FlowGraph, LoopLeadsBackToItsHead) {
  EXPECT_EQ(edges_of("mov.b32 i, 0; again: add.s32 i, i, 1; @p bra again; ret;"), "1 12 x");
  EXPECT_EQ(edges_of("forever: bra forever;"), "0");
}

TEST(FlowGraph, OnlyAPredicatedExitFallsThrough) {
  EXPECT_EQ(edges_of("@p ret; @!q exit; trap; ret;"), "1x 2x x x");
}

TEST(FlowGraph, IndirectBranchReachesAllOfItsTable) {
  EXPECT_EQ(edges_of("t: .branchtargets a, c, a; brx.idx i, t; a: ret; b: ret; c: ret;"),
            "13 x x x");
  EXPECT_EQ(edges_of("t: .branchtargets a<2>; brx.idx i, t; a0: ret; a1: ret; a2: ret;"),
            "12 x x x");
}

TEST(FlowGraph, LabelIsThatOfTheNearestScope) {
  EXPECT_EQ(edges_of("{ wait: @p bra wait; } { wait: @p bra wait; } ret;"), "1 12 3 34 x");
  EXPECT_EQ(edges_of("a: { bra a; a: bra b; } b: ret;"), "1 3 3 x");
}

TEST(FlowGraph, BranchToNoLabelIsRefused) {
  EXPECT_THAT([] { blocks_of("{ inner: ret; } bra inner;"); },
              refuses("'inner', which is no label"));
  EXPECT_THAT([] { blocks_of("t: brx.idx i, t;"); }, refuses("no .branchtargets"));
}

}  // namespace
}  // namespace hone::test
