#include <map>

#include "common/environment.hpp"
#include "compile/device_code.hpp"
#include "compile/ptxas.hpp"
#include "compile/readers/cubin.hpp"
#include "ptx/fixture.hpp"
#include "ptx/flow_graph.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "support/command.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

/// `original` is the PTX with the cubin that it is to give.
void expect_round_trip(const Compiled& original, const Flags& flags = {}) {
  ASSERT_TRUE(original.ok) << original.log;
  const ptx::Module module = ptx::parse(original.ptx);
  const std::string printed = ptx::print(module);
  EXPECT_TRUE(ptx::parse(printed) == module);
  const Compiled again = invoke_ptxas(with_nvcc(), printed, flags, "sm_90");
  ASSERT_TRUE(again.ok) << again.log;
  const auto code_of = [](const Compiled& compiled, const std::string& symbol) {
    return hash_machine_code(compiled.cubin, symbol, parse_resources(compiled.log, symbol));
  };
  int kernels = 0;
  for (const ptx::Function* function : ptx::each<ptx::Function>(module.items)) {
    EXPECT_NO_THROW((void)ptx::flow_graph(*function));
    if (function->is_kernel()) {
      EXPECT_EQ(code_of(again, function->name), code_of(original, function->name))
          << function->name;
      ++kernels;
    }
  }
  EXPECT_GT(kernels, 0);
}

void expect_round_trip(const std::string& text) {
  Compiled original = invoke_ptxas(with_nvcc(), text, {}, "sm_90");
  original.ptx = text;
  expect_round_trip(original);
}

void expect_round_trip(const std::filesystem::path& file, Recipe recipe) {
  const Source source =
      file_source(file, {"-I" + source_path("tests/package/consumer/headers").string()});
  recipe.options.emplace_back("--ptxas-options=-v");
  expect_round_trip(compile_device_code(nvrtc(), source, recipe, "sm_90").compiled, recipe.options);
}

constexpr std::array<std::string_view, 4> files_for_nvcc{
    "tests/programs/sources/state.cu", "examples/cuda_runtime.cu",
    "tests/package/consumer/with_runtime.cu", "tests/sources/files/thrust_seq.cu"};

Recipe recipe_for(const std::filesystem::path& file) {
  const std::map<std::string, Recipe> recipes{
      {"doors", {"scale<float>"}},
      {"namespaced_template", {"img::ops::brighten<unsigned char, 4>"}},
      {"numbered", {"numbered<1>"}},
      {"param_macro_clash", {"", {"-DBLOCK_THREADS=128"}}},
      {"tiled_matmul",
       {"", {"-DREGISTERS=64", "-DBX=16", "-DBY=16", "-DTM=2", "-DTN=2", "-DTK=8"}}},
      {"unroll_macro", {"", {"-DUNROLL=4"}}}};
  const auto found = recipes.find(file.stem());
  return found != recipes.end() ? found->second : Recipe{};
}

using RoundTripOfDirectory = testing::TestWithParam<std::string>;

TEST_P(RoundTripOfDirectory, KeepsTheCodeOfEveryKernel) {
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(GetParam()))) {
    const std::filesystem::path& file = entry.path();
    const auto is_this = [&](std::string_view name) { return file.string().ends_with(name); };
    if ((is_this(".cu") || is_this(".cuh")) && contains(read_text(file), "__global__") &&
        std::ranges::none_of(files_for_nvcc, is_this)) {
      SCOPED_TRACE(file);
      expect_round_trip(file, recipe_for(file));
      ++files;
    }
  }
  EXPECT_GT(files, 0);
}

INSTANTIATE_TEST_SUITE_P(Ptx, RoundTripOfDirectory,
                         testing::Values("bench", "examples", "kernels_src", "runtime", "tests"),
                         [](const auto& instance) { return instance.param; });

TEST(RoundTrip, KeepsTheCodeOfTheFilesThatNeedNvcc) {
  if (with_nvcc().toolchain.nvcc.empty()) {
    GTEST_SKIP() << "no nvcc";
  }
  const TempDir directory;
  for (const std::string_view file : files_for_nvcc) {
    SCOPED_TRACE(file);
    const CommandResult result = run_command(
        {with_nvcc().toolchain.nvcc, "-std=c++17", "--extended-lambda", "-arch=sm_90", "-ptx", "-o",
         "k.ptx", "-I" + source_path("include").string(), source_path(std::string(file))},
        directory.path());
    ASSERT_TRUE(result.ok) << result.output;
    expect_round_trip(read_text(directory.path() / "k.ptx"));
  }
}

TEST(RoundTrip, KeepsTheCodeWithDebuggingInformation) {
  for (const char* option : {"-lineinfo", "-G"}) {
    SCOPED_TRACE(option);
    expect_round_trip(source_path("kernels_src/flux_struct.cu"), {"", {option}});
  }
}

TEST(RoundTrip, KeepsWhatOnlyPeopleWrite) {
  expect_round_trip(std::string(R"(
      .version 8.0
      .target sm_90, texmode_independent
      .address_size 64
      .global .samplerref sampler = { filter_mode = nearest, addr_mode_0 = clamp_to_edge };
      .global .attribute(.managed) .s32 grid[2][2] = {{1, -2}, {010, 0x1F}}, spare;
      .const .f64 reals[] = {1.5e-3, -2., -.5e-3, 0d3FF0000000000000};
      .global .u64 pointers[2] = {generic(grid) + 4, reals};
      .global .u8 low = 0xFF(spare);
      .func (.reg .b32 twice) double_it(.reg .b32 n) { shl.b32 twice, n, 1; ret; }
      .visible .entry k(.param .u64 .ptr.global.align 16 out) .reqntid 32 .pragma "nounroll"; {
        .reg .pred p, q; .reg .b32 %r<4>; .reg .b64 a, f; .reg .v2 .b32 pair; .reg .f64 x;
        .shared .align 8 .b8 tile[64];
        ld.param.u64 a,[out]; mov.u32 %r0,%tid .x;
        #line 7 "by_hand.ptx"
        setp.lt.and.s32 p|q, %r0, (1 << 4) - 7 % 4 * ~1 + (3 > 2 ? 1 : 0), !p;
        mov.b32 %r1, (.s64) 5 - -1;
        table: .branchtargets way<2>;
        and.b32 %r2, %r0, 1;
        brx.idx %r2, table;
        way0: { .reg .b32 %r1; mov.b32 %r1, WARP_SZ; st.shared::cta.b32 [tile+4], %r1; }
        way1: @!q call (%r3), double_it, (%r1);
        shape: .callprototype (.reg .b32 _) _ (.reg .b32 _);
        mov.u64 f, double_it;
        call (%r3), f, (%r3), shape;
        mov.b32 pair.x, %r3; ld.global.b32 pair.y, grid[1];
        st.global.v2.b32 [a + -8], pair;
        ld.const.f64 x, [reals + 16]; st.global.f64 [a], x;
      })"));
}

}  // namespace
}  // namespace hone::test
