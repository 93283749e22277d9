#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Field;
using ::testing::Not;
using ::testing::SizeIs;

class UserParameters : public LaunchTest {
 protected:
  UserParameters() { settings.flags = search_only({}) + " -DWIDTH=auto"; }

  static Shape by_width(const ParameterValues& p) {
    return grid((n + p["WIDTH"] - 1) / p["WIDTH"], p["WIDTH"]);
  }

  /// Adds one to a ramp, and checks that.
  static void increment_with(const Kernel& increment, const ShapeSource& shape) {
    Buffer<float> data(ramp(n));
    increment.launch(shape, data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
  }

  const std::function<Shape(const ParameterValues&)> shape = by_width;
  KernelOptions options{.parameters = {{"WIDTH", {64, 96, 128, 2048}}}};
};

TEST_F(UserParameters, ShapeFollowsTheValuesAndConstraintsLeaveSomeOut) {
  options.constraints = {[](const ParameterValues& p) { return p["WIDTH"] != 96; }};
  increment_with(kernel("increment", options), shape);
  const Report report = only_choice();
  EXPECT_EQ(report.baseline.block, Dim(64));
  EXPECT_EQ(trial_with(report, "-DWIDTH=128").block, Dim(128));
  EXPECT_EQ(trial_with(report, "-DWIDTH=2048").status, Status::cannot_launch);
  EXPECT_THAT(report.trials, Not(Contains(Field(&Trial::flags, HasSubstr("=96")))));
}

TEST_F(UserParameters, VariablePinsOneEvenToAValueThatWasNotDeclared) {
  const ScopedVariable flags("HONE_FLAGS", "increment: -DWIDTH=200");
  increment_with(kernel("increment", options), shape);
  EXPECT_EQ(only_choice().outcome, Outcome::pinned);
  EXPECT_EQ(only_choice().winner.block, Dim(200));
  EXPECT_THAT(only_choice().pin(), ::testing::EndsWith(" -DWIDTH=200"));
}

TEST_F(UserParameters, BaselineThatBreaksAConstraintIsAnError) {
  options.constraints = {[](const ParameterValues& p) { return p["WIDTH"] > 64; }};
  EXPECT_THAT(error_of<ArgumentError>([&] { increment_with(kernel("increment", options), shape); }),
              HasSubstr("the baseline breaks a constraint"));
}

TEST_F(UserParameters, ConstraintsAndShapeAreCheckedAgainAtEachLaunch) {
  if (!on_standin()) {
    GTEST_SKIP() << "needs a scripted winner";
  }
  const ScopedVariable rules("STANDIN_RULES", "increment: block=128 -> time*0.5");
  bool allows_wide = true;
  std::size_t shared_a_thread = 1;
  options.constraints = {[&](const ParameterValues& p) { return allows_wide || p["WIDTH"] == 64; }};
  const auto with_shared = [&](const ParameterValues& p) {
    return by_width(p).shared_bytes(p["WIDTH"] == 64 ? 0 : shared_a_thread * p["WIDTH"]);
  };
  const Kernel increment = kernel("increment", options);
  Buffer<float> data(ramp(n));
  const auto block = [&] { return increment.tune(with_shared, data, n).winner.block; };
  EXPECT_EQ(block(), Dim(128));
  allows_wide = false;
  EXPECT_EQ(block(), Dim(64));
  allows_wide = true;
  shared_a_thread = 4096;
  EXPECT_EQ(block(), Dim(64));
  increment_with(increment, with_shared);
  EXPECT_THAT(choices(), SizeIs(1));
}

TEST_F(UserParameters, FixedShapeNeverGetsWhatWasTunedUnderAFunction) {
  const Kernel increment = kernel("increment", options);
  increment_with(increment, shape);
  increment_with(increment, grid(16, 64));
  ASSERT_THAT(choices(), SizeIs(2));
  EXPECT_EQ(choices().back().outcome, Outcome::tuned);
}

TEST_F(UserParameters, LaunchBoundsThatEqualTheBlockFollowIt) {
  std::string text = read_text(source_path("tests/standin/kernels/increment.cu"));
  text.insert(text.find("increment("), "__launch_bounds__(WIDTH) ");
  options.flags = "-fold=auto";
  increment_with(from_source(text).kernel("increment", options), shape);
  EXPECT_EQ(trial_with(only_choice(),
                       "-fold=n -restrict=none -align=none -fold-shape=none -remap=none -coarsen=1 "
                       "-zigzag=false -inline-div=false -overlap=false -DWIDTH=128")
                .status,
            Status::ok);
}

TEST_F(UserParameters, GlobalOfASourceThatNeedsThemCanBeReadBeforeAnyLaunch) {
  const Program program =
      from_source("__device__ int seen = WIDTH; __global__ void k(int* x) { *x = seen; }");
  const Kernel declared = program.kernel("k", options);
  int seen = 0;
  program.get_global("seen", &seen, sizeof seen);
  EXPECT_EQ(seen, 64);
}

using Declaring = ServiceTest;

TEST_F(Declaring, SourceThatRedefinesAParameterIsAnError) {
  for (const std::string prologue : {"#define TILE 16\n", "#undef TILE\n#define TILE 8\n",
                                     "#define TILE 8\n#include <cuda_fp16.h>\n"}) {
    const Program program = from_source(prologue + "__global__ void k(int* x) { x[0] = TILE; }");
    EXPECT_THAT(error_of<CompileError>([&] {
                  (void)program.kernel("k", {.parameters = {{"TILE", {16, 32}}}});
                }),
                AllOf(HasSubstr("the source defines TILE"), HasSubstr("#ifndef TILE")));
  }
}

TEST_F(Declaring, ParameterDoesNotBreakALibraryThatUsesItsName) {
  const Program program = from_source(R"(#include <cub/block/block_scan.cuh>
      __global__ void k(int (*x)[BLOCK_THREADS]) {
        using Scan = cub::BlockScan<int, BLOCK_THREADS>;
        __shared__ Scan::TempStorage scratch;
        Scan(scratch).InclusiveSum((*x)[threadIdx.x], (*x)[threadIdx.x]);
      })");
  EXPECT_EQ(
      program.kernel("k", {.parameters = {{"BLOCK_THREADS", {128, 256}}}}).signature()[0].type,
      "int(*)[128]");
}

TEST_F(Declaring, ErrorsKeepTheirLinesBesideShieldedIncludes) {
  const Program program = from_source("#if 0\n#include <a.h>\n#endif\n\n#include <missing.h>\n");
  EXPECT_THAT(error_of<CompileError>([&] {
                (void)program.kernel("k", {.parameters = {{"N", {1}}}});
              }),
              HasSubstr("source.cu(5)"));
}

TEST_F(Declaring, ParameterInTheKernelsNameIsATemplateArgument) {
  const Program program =
      from_source("template <class T, int TILE> __global__ void k(T (*x)[TILE]) { x[0][0] = 1; }");
  const Kernel kernel =
      program.kernel("k<T, TILE>", {.parameters = {{"TILE", {4, 8}}, {"T", {"double"}}}});
  EXPECT_EQ(kernel.signature()[0].type, "double(*)[4]");
}

TEST_F(Declaring, BadDeclarationsAreNamed) {
  const Program program = from_source("__global__ void k() {}");
  const auto refusal = [&](const std::vector<UserParameter>& parameters) {
    return error_of<SettingError>([&] { (void)program.kernel("k", {.parameters = parameters}); });
  };
  EXPECT_THAT(refusal({{"2x", {1}}}), HasSubstr("needs a name"));
  EXPECT_THAT(refusal({{"N", {}}}), HasSubstr("needs 1 to"));
  EXPECT_THAT(refusal({{"N", {1, 1}}}), HasSubstr("twice"));
  EXPECT_THAT(refusal({{"N", {1}}, {"N", {2}}}), HasSubstr("declared twice"));
}

}  // namespace
}  // namespace hone::test
