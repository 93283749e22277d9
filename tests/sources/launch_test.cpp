#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "service/fixture.hpp"

// Each file in files/ is tuned over all axes, launched once, and checked on the host.
namespace hone::test {
namespace {

class SourceLaunch : public LaunchTest {
 protected:
  static constexpr int count = 1 << 16;

  SourceLaunch() {
    settings.flags = "";
    settings.budget = std::chrono::seconds(8);
  }

  Program file(const std::string& name, const std::string& flags = "") {
    return Program::from_file(source_path("tests/sources/files/" + name + ".cu"),
                              {.flags = flags, .service = service()});
  }

  void TearDown() override {
    for (const Report& report : choices()) {
      EXPECT_NE(report.outcome, Outcome::untuned) << to_string(report);
    }
  }

  static std::vector<float> each_of(std::vector<float> values, auto function) {
    std::ranges::transform(values, values.begin(), function);
    return values;
  }

  const std::vector<float> numbers = ramp(count);
};

TEST_F(SourceLaunch, PrintfOfTheOneLaunchIsAllThatIsPrinted) {
  std::vector<float> values = numbers;
  values[7] = -1;
  const Buffer<float> x(values);
  const Buffer<unsigned> bits(count);
  testing::internal::CaptureStdout();
  file("c_headers_printf").kernel("check_positive").launch(threads(count), x, bits, count);
  const unsigned first = bits.read()[0];
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "element 7 is -1.000000\n");
  EXPECT_EQ(first, 0x3f800000U);
}

TEST_F(SourceLaunch, CooperativeGroupsSum) {
  const Buffer<int> x(std::vector<int>(count, 3));
  const Buffer<int> total(1);
  file("coop_groups").kernel("tile_sum").launch(threads(count), x, total, count);
  EXPECT_EQ(total.read()[0], 3 * count);
}

TEST_F(SourceLaunch, DependentLaunchRuns) {
  const Buffer<float> in(numbers);
  const Buffer<float> out(count);
  file("dependent_launch").kernel("consume").launch(threads(count), in, out, count);
  EXPECT_EQ(out.read(), ramp(count, 2));
}

TEST_F(SourceLaunch, FlushingVariantsLoseOnDenormalsUnlessPinned) {
  std::vector<float> tops = numbers;
  std::vector<float> bottoms(count, 2);
  tops[5] = bottoms[5] = 1e-39F;
  const Buffer<float> a(tops);
  const Buffer<float> b(bottoms);
  const Buffer<float> out(count);
  file("ftz_sensitive").kernel("tiny_ratio").launch(threads(count), a, b, out, count);
  EXPECT_NEAR(out.read()[5], 1, 1e-5);
  EXPECT_EQ(trial_with(only_choice(), "-ftz=true").status, Status::wrong);
  const Buffer<float> flushed(count);
  file("ftz_sensitive", "-ftz=true")
      .kernel("tiny_ratio")
      .launch(threads(count), a, b, flushed, count);
  EXPECT_TRUE(std::isnan(flushed.read()[5]));
}

TEST_F(SourceLaunch, HalfBecomesBfloat16) {
  struct Raw16 {
    std::uint16_t value;
  };
  std::vector<Raw16> halves(count, {0x3c00});  // 1
  halves[1] = {0xc000};                        // -2
  const Buffer<Raw16> in(halves);
  const Buffer<Raw16> out(count);
  file("half_bf16")
      .kernel("to_bf16")
      .launch(threads(count), static_cast<void*>(in.data()), static_cast<void*>(out.data()), count);
  EXPECT_EQ(out.read()[0].value, 0x3f80);
  EXPECT_EQ(out.read()[1].value, 0xc000);
}

TEST_F(SourceLaunch, StructWithAHostConstructorIsPassed) {
  struct Extent {
    int rows, cols;
  };
  const Buffer<float> x(numbers);
  const Buffer<float> weights(std::vector<float>(256, 2));
  file("host_helpers").kernel("scale_rows").launch(threads(count), x, weights, Extent{256, 256});
  EXPECT_EQ(x.read(), ramp(count, 2, 2));
}

TEST_F(SourceLaunch, NestedHeadersGiveTheirWeights) {
  const Buffer<float> in(numbers);
  const Buffer<float> out(count);
  file("local_includes").kernel("smooth").launch(threads(count), in, out, count);
  std::vector<float> expected = numbers;
  expected.front() = expected.back() = 0;
  EXPECT_EQ(out.read(), expected);
}

TEST_F(SourceLaunch, MathMacrosHaveTheirValues) {
  const Buffer<float> x(numbers);
  const Buffer<float> out(count);
  file("math_macros").kernel("row_peak").launch(threads(count), x, out, count, 1);
  EXPECT_EQ(out.read(), each_of(numbers, [](float v) { return v * std::numbers::pi_v<float>; }));
}

TEST_F(SourceLaunch, GlobalsAreAsAfterOneLaunch) {
  const Program program = file("module_globals");
  const std::vector<float> taps{0.5F, 0, 0, 0, 0, 0, 0, 0};
  program.set_global("dsp::taps", taps.data(), 8 * sizeof(float));
  const Buffer<float> in(numbers);
  const Buffer<float> out(count);
  program.kernel("dsp::fir").launch(threads(count), in, out, count);
  unsigned clipped = 0;
  program.get_global("dsp::clipped", &clipped, sizeof clipped);
  EXPECT_EQ(clipped, count - 7U - 2U);
  EXPECT_EQ(out.read()[0], 0.5F);
}

TEST_F(SourceLaunch, TemplateInANamespaceRunsOnce) {
  std::vector<unsigned char> values(count);
  std::iota(values.begin(), values.end(), 0);
  const Buffer<unsigned char> pixels(values);
  file("namespaced_template")
      .kernel("img::ops::brighten<unsigned char, 4>")
      .launch(threads(count / 4), pixels, 5, count);
  std::iota(values.begin(), values.end(), 5);
  EXPECT_EQ(pixels.read(), values);
}

TEST_F(SourceLaunch, CastPicksTheOverload) {
  const Buffer<float> x(numbers);
  file("overloaded_kernel").kernel("(void(*)(float*,int))negate").launch(threads(count), x, count);
  EXPECT_EQ(x.read(), ramp(count, -1, -1));
}

TEST_F(SourceLaunch, CubScansWithTheDefinedBlock) {
  const Buffer<int> x(std::vector<int>(count, 1));
  file("param_macro_clash", "-DBLOCK_THREADS=128")
      .kernel("prefix_blocks")
      .launch(grid(count / 128, 128), x);
  std::vector<int> expected(count);
  std::ranges::generate(expected, [i = 0]() mutable { return i++ % 128 + 1; });
  EXPECT_EQ(x.read(), expected);
}

TEST_F(SourceLaunch, SharedMemoryOfAndOver48KiBOptsInByItself) {
  const Kernel reverse = file("smem_over_48k").kernel("reverse_tile");
  for (const int tile : {48 * 256, 100 * 256}) {
    const Buffer<float> x(ramp(tile));
    reverse.launch(grid(1, 256).shared_bytes(tile * sizeof(float)), x, tile);
    EXPECT_EQ(x.read(), ramp(tile, static_cast<float>(tile), -1));
  }
}

TEST_F(SourceLaunch, FixedWidthIntegersAreTheHosts) {
  std::vector<std::uint64_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  const Buffer<std::uint64_t> keys(values);
  const Buffer<std::uint32_t> slots(count);
  file("std_cstdint").kernel("mix_keys").launch(threads(count), keys, slots, count);
  EXPECT_EQ(slots.read()[1], 0x9E3779B9U % (UINT32_MAX / 16));
}

TEST_F(SourceLaunch, ThrustSortsEachRow) {
  const auto checks = service().diagnose();
  if (std::ranges::find(checks, "nvcc", &Check::name)->found.starts_with("none")) {
    GTEST_SKIP() << "no nvcc";
  }
  constexpr int cols = 16;
  std::vector<int> values(count);
  std::ranges::generate(values, [i = 0]() mutable { return ++i * 7919 % 1000; });
  const Buffer<int> x(values);
  file("thrust_seq").kernel("sort_rows").launch(threads(count / cols), x, count / cols, cols);
  for (auto row = values.begin(); row != values.end(); row += cols) {
    std::sort(row, row + cols);
  }
  EXPECT_EQ(x.read(), values);
}

TEST_F(SourceLaunch, UnrolledLoopSums) {
  const Buffer<float> a(numbers);
  const Buffer<float> b(std::vector<float>(8, 1));
  const Buffer<float> out(count / 8);
  file("unroll_macro", "-DUNROLL=4")
      .kernel("dot_rows")
      .launch(threads(count / 8), a, b, out, count / 8, 8);
  EXPECT_EQ(out.read(), ramp(count / 8, 36, 64));
}

TEST_F(SourceLaunch, KernelOfAWholeProgramRunsOnce) {
  const Buffer<float> x(numbers);
  const Buffer<float> y(numbers);
  file("whole_program").kernel("axpy").launch(threads(count), 2.0F, x, y, count);
  EXPECT_EQ(y.read(), ramp(count, 3, 3));
}

}  // namespace
}  // namespace hone::test
