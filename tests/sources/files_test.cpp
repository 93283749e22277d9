#include <gmock/gmock.h>

#include "../compile/fixture.hpp"
#include "common/environment.hpp"
#include "compile/invocation.hpp"
#include "toolkit.hpp"

// The first line of each file in files/ states the outcome that is tested here, or in
// launch_test.cpp.
namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Source file(const std::string& name) {
  return file_source(source_path("tests/sources/files/" + name + ".cu"));
}

std::string ptx_of_file(const std::string& name, const std::string& kernel,
                        const Flags& flags = {}) {
  const Compiled compiled = invoke_nvrtc(nvrtc(), file(name), {kernel, flags}, "sm_90");
  EXPECT_TRUE(compiled.ok) << compiled.log;
  return compiled.ptx;
}

TEST(SourceFiles, CHeadersGivePrintfAndAssert) {
  EXPECT_THAT(ptx_of_file("c_headers_printf", "check_positive"),
              AllOf(HasSubstr("vprintf"), HasSubstr("__assertfail")));
}

TEST(SourceFiles, ToolkitHeadersNeedNoIncludePath) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_THAT(ptx_of_file("coop_groups", "tile_sum"), HasSubstr("redux.sync"));
  EXPECT_THAT(ptx_of_file("half_bf16", "to_bf16"), HasSubstr("bf16"));
}

TEST(SourceFiles, DependentLaunchNeedsNoInclude) {
  EXPECT_THAT(ptx_of_file("dependent_launch", "consume"), HasSubstr("griddepcontrol.wait"));
}

TEST(SourceFiles, DenormalsAreKeptByDefault) {
  EXPECT_THAT(ptx_of_file("ftz_sensitive", "tiny_ratio"), HasSubstr("div.rn.f32"));
}

TEST(SourceFiles, HostHelpersAreLeftOut) {
  EXPECT_EQ(build_of(file("host_helpers"), "scale_rows").symbol, "_Z10scale_rowsPfPKf5Shape");
}

TEST(SourceFiles, WholeProgramCompiles) {
  EXPECT_EQ(build_of(file("whole_program"), "axpy").symbol, "_Z4axpyfPKfPfi");
}

TEST(SourceFiles, EditingANestedHeaderChangesTheHash) {
  const TempDir directory;
  std::filesystem::copy(source_path("tests/sources/files"), directory.path(),
                        std::filesystem::copy_options::recursive);
  const Source before = file_source(directory.path() / "local_includes.cu");
  directory.write("inc/detail/weights.cuh",
                  "#pragma once\nconstexpr float kSide = 0.1f, kCentre = 0.8f;\n");
  const Source after = file_source(directory.path() / "local_includes.cu");
  EXPECT_EQ(before.hash, file("local_includes").hash);
  EXPECT_NE(before.hash, after.hash);
  EXPECT_NE(build_of(before, "smooth").code, build_of(after, "smooth").code);
}

TEST(SourceFiles, MathMacrosHaveTheirCValues) {
  EXPECT_THAT(ptx_of_file("math_macros", "row_peak"),
              AllOf(HasSubstr("FF800000"), HasSubstr("7FC00000"), HasSubstr("7F7FFFFF"),
                    HasSubstr("40490FDB")));
}

TEST(SourceFiles, GlobalsInANamespaceAreFound) {
  using testing::Field;
  EXPECT_THAT(build_of(file("module_globals"), "dsp::fir").globals,
              testing::UnorderedElementsAre(
                  AllOf(Field(&Global::name, "dsp::taps"), Field(&Global::written, false)),
                  AllOf(Field(&Global::name, "dsp::clipped"), Field(&Global::written, true))));
}

TEST(SourceFiles, TemplateIsFoundByItsName) {
  EXPECT_EQ(build_of(file("namespaced_template"), "img::ops::brighten<unsigned char, 4>").symbol,
            "_ZN3img3ops8brightenIhLi4EEEvPT_S2_i");
}

TEST(SourceFiles, OverloadsAreListedAndACastPicksOne) {
  const Source source = file("overloaded_kernel");
  EXPECT_THAT(compile_error(source, "negate"),
              AllOf(HasSubstr("negate(float*, int)"), HasSubstr("negate(double*, int)")));
  EXPECT_EQ(build_of(source, "(void(*)(float*,int))negate").symbol, "_Z6negatePfi");
}

TEST(SourceFiles, DefineDoesNotRewriteCub) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_THAT(ptx_of_file("param_macro_clash", "prefix_blocks", {"-DBLOCK_THREADS=128"}),
              HasSubstr("shfl.sync"));
}

TEST(SourceFiles, StaticAndDynamicSharedMemoryCompile) {
  EXPECT_THAT(ptx_of_file("smem_over_48k", "reverse_tile"), HasSubstr(".extern .shared"));
}

TEST(SourceFiles, Uint64IsUnsignedLong) {
  EXPECT_EQ(build_of(file("std_cstdint"), "mix_keys").symbol, "_Z8mix_keysPKmPjm");
}

// So it goes to nvcc, as nvcc_test.cpp shows.
TEST(SourceFiles, NvrtcRefusesThrustSortAtItsCall) {
  EXPECT_THAT(invoke_nvrtc(nvrtc(), file("thrust_seq"), {"sort_rows"}, "sm_80").log,
              HasSubstr("thrust_seq.cu(6): error: namespace \"thrust\" has no member \"sort\""));
}

TEST(SourceFiles, UnrollFactorChangesTheCode) {
  EXPECT_NE(build_of(file("unroll_macro"), "dot_rows", {"-DUNROLL=4"}).code,
            build_of(file("unroll_macro"), "dot_rows", {"-DUNROLL=1"}).code);
}

}  // namespace
}  // namespace hone::test
