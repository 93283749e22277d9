#include <gmock/gmock.h>

#include "ptx/analyses/analysis.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "ptx/parser.hpp"
#include "support/text.hpp"

// On PTX alone, so that no instruction needs a GPU or compiler that has it.
namespace hone::test {
namespace {

struct Analysed {
  Traits traits;
  Global table;
};

/// The body has the two pointer arguments in %a and %b, and `table`'s address in %g. %s is an
/// address in shared memory.
Analysed analysed(const std::string& body, const std::string& directives = "") {
  const std::string text = cat(R"(
      .global .align 16 .b8 table[1024];
      .entry k(.param .u64 k_param_0, .param .u64 k_param_1) )",
                               directives, R"( {
        .reg .b64 %a, %b, %g, %rd<9>; .reg .b32 %s, %r<9>; .reg .f32 %f<9>; .reg .pred %p<9>;
        ld.param.u64 %rd1, [k_param_0]; cvta.to.global.u64 %a, %rd1;
        ld.param.u64 %rd2, [k_param_1]; cvta.to.global.u64 %b, %rd2;
        mov.u64 %g, table;
        )",
                               body, " ret; }");
  const ptx::Module module = ptx::parse(text);
  return {analyze_kernel(module, *module.find("k")), analyze_globals(module).at(0)};
}

/// What is done to each argument, as "rw -"; u is for an atomic.
std::string argument_uses(const std::string& body) {
  const Traits traits = analysed(body).traits;
  EXPECT_EQ(traits.unknown, "") << body;
  std::vector<std::string> uses;
  for (const std::uint64_t bit : {1U, 2U}) {
    const auto letter = [&](std::uint64_t bits, const char* text) {
      return (bits & bit) != 0 ? text : "";
    };
    const Accesses& accesses = traits.accesses;
    const std::string use = cat(letter(accesses.read, "r"), letter(accesses.written, "w"),
                                letter(accesses.updated, "u"));
    uses.push_back(use.empty() ? "-" : use);
  }
  return join(uses, " ");
}

TEST(Instructions, EachAddressHasItsOwnSpaceAndDirection) {
  for (const auto& [body, uses] : std::vector<std::pair<std::string, std::string>>{
           {"ld.global.nc.L1::no_allocate.f32 %f1, [%b]; st.global.f32 [%a+4], %f1;", "w r"},
           {"atom.global.add.u32 %r1, [%a], 1;", "rwu -"},
           {"red.relaxed.gpu.global.add.f32 [%b], %f1;", "- rwu"},
           {"prefetch.global.L2 [%a]; cp.async.bulk.prefetch.L2.global [%b], 64;", "- -"},
           {"cp.async.cg.shared::cta.global [%s], [%b], 16;", "- r"},
           {"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%s], [%b], 64, "
            "[%s+64];",
            "- r"},
           {"cp.async.bulk.global.shared::cta.bulk_group [%a], [%s], 64;", "w -"},
           {"cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%a], [%s], 64;", "rwu -"},
           {"st.async.release.gpu.global.u32 [%a], %r1;", "w -"},
           {"st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%s], %r1, [%s+8];", "- -"},
           {"red.async.release.gpu.global.add.u32 [%a], %r1;", "rwu -"},
           {"discard.global.L2 [%b], 128;", "- w"},
           {"wmma.load.c.sync.aligned.row.m16n16k16.global.f16 {%r1,%r2,%r3,%r4}, [%b], 16;"
            "wmma.store.d.sync.aligned.row.m16n16k16.f16 [%a], {%r1,%r2,%r3,%r4}, 16;",
            "w r"},
           {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
            " [%a], [%s], 128;",
            "w -"}}) {
    EXPECT_EQ(argument_uses(body), uses) << body;
  }
}

TEST(Instructions, AnAddressThatNoArgumentShowsMayBeInAny) {
  for (const auto& [body, uses] : std::vector<std::pair<std::string, std::string>>{
           {"ld.global.u64 %rd3, [%a]; st.u32 [%rd3], 1;", "rw w"},
           {"cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group [%a, {%r1}], [%s];",
            "rw rw"},
           {"multimem.st.relaxed.sys.global.u32 [%a], %r1;", "w w"}}) {
    EXPECT_EQ(argument_uses(body), uses) << body;
    EXPECT_TRUE(analysed(body).traits.accesses.loads_addresses) << body;
  }
}

TEST(Instructions, ALoadedIndexIsNoAddress) {
  EXPECT_EQ(argument_uses("ld.global.u64 %rd3, [%b]; add.s64 %rd4, %a, %rd3;"
                          "st.global.u32 [%rd4], 1;"),
            "w r");
}

TEST(Instructions, EveryKindOfStoreWritesAGlobal) {
  for (const char* body :
       {"cp.async.bulk.global.shared::cta.bulk_group [%g], [%s], 64;",
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%g], [%s], 64;",
        "st.async.release.gpu.global.u32 [%g], 1;", "red.async.release.gpu.global.add.u32 [%g], 1;",
        "discard.global.L2 [table], 128;",
        "wmma.store.d.sync.aligned.row.m16n16k16.global.f16 [%g], {%r1,%r2,%r3,%r4}, 16;"}) {
    EXPECT_TRUE(analysed(body).table.written) << body;
  }
  const Analysed copied = analysed("cp.async.ca.shared.global [%s], [%g], 16;");
  EXPECT_FALSE(copied.table.written);
  EXPECT_THAT(copied.traits.globals_read, testing::ElementsAre("table"));
}

TEST(Instructions, AnAddressEscapesThroughABulkCopy) {
  EXPECT_TRUE(analysed("st.shared.u64 [%s], %g;"
                       "cp.async.bulk.global.shared::cta.bulk_group [%a], [%s], 64;")
                  .table.escapes);
}

TEST(Instructions, WaitingAndSignallingReachBeyondTheBlock) {
  for (const char* body :
       {"membar.gl;", "fence.acq_rel.sys;", "ld.volatile.global.u32 %r1, [%a];",
        "ld.acquire.gpu.u32 %r1, [%a];", "ld.relaxed.sys.global.u32 %r1, [%a];",
        "ld.global.cv.u32 %r1, [%a];", "st.release.gpu.global.u32 [%a], 1;",
        "atom.global.add.u32 %r1, [%a], 0; setp.eq.u32 %p1, %r1, 0;",
        "atom.acquire.gpu.global.exch.b32 %r1, [%a], 1;", "red.release.gpu.global.add.u32 [%a], 1;",
        "griddepcontrol.wait;", "barrier.cluster.wait;", "nanosleep.u32 20;",
        "ld.volatile.shared::cluster.u32 %r1, [%s];",
        "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 %p1, [%s], 0;"}) {
    const Traits traits = analysed(body).traits;
    EXPECT_TRUE(traits.accesses.communicates) << body;
    EXPECT_EQ(traits.unknown, "") << body;
  }
}

TEST(Instructions, BarriersAndReductionsDoNot) {
  for (const char* body :
       {"bar.sync 0;", "barrier.sync.aligned 0;", "bar.warp.sync -1;",
        "atom.global.add.f32 %f1, [%a], %f2;", "red.global.max.s32 [%a], 1;",
        "atom.shared.add.u32 %r1, [%s], 1; st.global.u32 [%a], %r1;",
        "ld.volatile.shared.f32 %f1, [%s];", "mbarrier.arrive.shared::cta.b64 %rd3, [%s];"}) {
    const Accesses accesses = analysed(body).traits.accesses;
    EXPECT_TRUE(accesses.synchronizes) << body;
    EXPECT_FALSE(accesses.communicates) << body;
  }
}

TEST(Instructions, WhatIsUnknownIsTheWorstCase) {
  for (const auto& [body, unknown] : std::vector<std::pair<std::string, std::string>>{
           {"teleport.b32 %r1, %r2;", "teleport.b32"},
           {"cp.sideways [%s], [%a];", "cp.sideways"},
           {"ld.global.someday.u32 %r1, [%a];", "ld.global.someday.u32"},
           {"add.u32 %r1, [%a], 1;", "add.u32"},
           {"st.global.u32 table[1], %r1;", "st.global.u32"},
           {"mov.u32 %r1, %novelty;", "%novelty"},
           {"call.uni elsewhere, ();", "elsewhere"}}) {
    SCOPED_TRACE(body);
    const auto [traits, table] = analysed(cat("div.rn.f32 %f1, %f2, %f3;", body));
    EXPECT_EQ(traits.unknown, unknown);
    EXPECT_TRUE(traits.cooperates && traits.may_fuse && traits.quotient_becomes_integer);
    EXPECT_TRUE(traits.accesses.communicates && traits.accesses.loads_addresses);
    EXPECT_EQ(traits.accesses.read & traits.accesses.written & traits.accesses.updated, 3U);
    EXPECT_THAT(traits.block_uses, testing::Each(BlockUse::fixed));
    EXPECT_TRUE(table.written);
    EXPECT_FALSE(traits.has_atomics) << "that would loosen the check of its output";
  }
}

TEST(Instructions, AQuotientThatIsAddedToMayComeToBeFused) {
  EXPECT_FALSE(analysed("div.rn.f32 %f1, %f2, %f3;").traits.may_fuse);
  EXPECT_TRUE(analysed("div.rn.f32 %f1, %f2, %f3; add.f32 %f4, %f1, %f2;").traits.may_fuse);
}

TEST(Instructions, ARequiredBlockIsNoMereBound) {
  const Traits required =
      analysed("", ".blocksareclusters .reqntid 128, 2, 1 .reqnctapercluster 1, 1, 1").traits;
  EXPECT_EQ(required.required_block, Dim(128, 2));
  EXPECT_FALSE(required.has_clusters);
  EXPECT_FALSE(analysed("", ".maxntid 128, 2, 1").traits.required_block);
  EXPECT_TRUE(analysed("", ".blocksareclusters .reqntid 64 .reqnctapercluster 2, 1, 1")
                  .traits.has_clusters);
}

TEST(Fusion, IsKnownOnlyWhereTheCompilerHasNoChoice) {
  const auto fusion = [](const std::string& body) { return analysed(body).traits.fusion; };
  const std::string fused = "sub.f32 %f1, %f2, %f3; fma.rn.f32 %f4, %f1, %f1, %f4;";
  EXPECT_NE(fusion(fused), "");
  EXPECT_EQ(fusion(fused + fused), fusion(fused));
  EXPECT_NE(fusion(fused + "add.f32 %f4, %f4, 0f3DCCCCCD;"), fusion(fused));
  EXPECT_EQ(fusion(fused + "mul.f32 %f4, %f2, %f3;"), "");
  EXPECT_EQ(fusion("mul.f32 %f4, %f2, %f3;"), fusion("mul.f32 %f4, %f2, 0f3DCCCCCD;"));
  EXPECT_NE(fusion("mul.f32 %f4, %f2, %f3;"), "");
}

}  // namespace
}  // namespace hone::test
