#include <fstream>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;

constexpr const char* calls_out = R"(
  extern __device__ float next(float value);
  __global__ void increment(float* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = next(data[i]);
  })";

class Linking : public LaunchTest {
 protected:
  [[nodiscard]] Program linked(const std::string& text, const std::vector<std::string>& others,
                               const std::string& flags = "") {
    Options options{.flags = flags};
    for (const std::string& other : others) {
      const std::string name = "other" + std::to_string(options.link_files.size()) + ".cu";
      std::ofstream(options.link_files.emplace_back(directory.path() / name)) << other;
    }
    return from_source(text, options);
  }

  [[nodiscard]] static std::string refusal(const Program& program) {
    return error_of<Error>([&] { program.kernel("increment").launch(threads(n), nullptr, n); });
  }
};

TEST_F(Linking, KernelCallsIntoOtherFilesAndIsTunedUntilOneIsEdited) {
  settings.flags = search_only({"block", "fold", "coarsen"});
  const Buffer<float> data(ramp(n));
  const auto run = [&](const std::string& step) {
    restart();
    linked(calls_out,
           {"__device__ float step(); __device__ float next(float v) { return v + step(); }",
            "#include <vector>\nint main() {}\n__device__ float step() { return " + step + "; }"})
        .kernel("increment")
        .launch(threads(n), data, n);
    return only_choice();
  };
  const Report first = run("1");
  EXPECT_EQ(count_trials(first, Status::ok), first.trials.size()) << to_table(first);
  EXPECT_NO_THROW((void)trial_with(first, "-fold=n"));
  EXPECT_EQ(run("1").outcome, Outcome::cached);
  EXPECT_EQ(run("1.0f").outcome, Outcome::tuned);
  EXPECT_EQ(data.read(), ramp(n, 4));
}

TEST_F(Linking, WhatAnotherFileDoesCountsAsTheKernels) {
  const std::string barrier = "__device__ float next(float v) { __syncthreads(); return v; }";
  EXPECT_THAT(refusal(linked(calls_out, {barrier})), HasSubstr("uses shared memory, barriers"));
  const std::string unset =
      "__constant__ float step; __device__ float next(float v) { return v + step; }";
  EXPECT_THAT(refusal(linked(calls_out, {unset})), HasSubstr("reads step, which nothing has set"));
}

TEST_F(Linking, ResourcesAreThoseOfTheWholeCallTree) {
  const Program program = linked(calls_out, {R"(__device__ float next(float v) {
      __shared__ float held[1000];
      held[threadIdx.x] = v;
      return held[threadIdx.x ^ 1]; })"},
                                 "-rest=baseline");
  const Inspection inspection = program.inspect("increment", {.archs = {"80", "90"}});
  ASSERT_EQ(inspection.variants.size(), 2);
  for (const auto& variant : inspection.variants) {
    EXPECT_EQ(variant.resources.shared_bytes, 4000) << variant.arch;
  }
}

TEST_F(Linking, GlobalsAreSharedUnlessTheyAreStatic) {
  const std::string own = "static __device__ int own = OWN;\n#undef OWN\n";
  for (const char* flags : {"", "-G"}) {
    const Program program = linked(
        "#define OWN 1\n" + own + R"(extern __constant__ int shared[]; __device__ int theirs();
             __global__ void k(int* out) { *out = shared[1] + own++ + theirs(); })",
        {"#define OWN 2\n" + own + R"(__constant__ int shared[2] = {3, 4};
             __device__ int theirs() { return own++; })"},
        flags);
    const std::array changed{5, 6};
    program.set_global("shared", changed.data(), sizeof changed);
    for (const auto& [name, expected] :
         {std::pair("own", 1), {"link_files[0]::own", 2}, {"shared", 5}}) {
      int value = 0;
      program.get_global(name, &value, sizeof value);
      EXPECT_EQ(value, expected) << name << flags;
    }
  }
}

TEST_F(Linking, ErrorsNameTheFileOrTheMissingFunction) {
  for (const char* flags : {"", "-rdc=true"}) {
    EXPECT_THAT(refusal(linked(calls_out, {}, flags)),
                AllOf(HasSubstr("'next(float)'"), HasSubstr("Options::link_files")));
  }
  EXPECT_THAT(
      refusal(linked("static __device__ int t; __global__ void increment(float*, int) { ++t; }",
                     {"__device__ int t;"})),
      HasSubstr("has a static t, and a linked file has a global of that name"));
  settings.nvcc = "none";
  restart();
  EXPECT_THAT(refusal(linked(calls_out, {"__device__ float next(float) { return oops; }"})),
              HasSubstr("other0.cu(1)"));
  EXPECT_THAT(error_of<CompileError>([&] { (void)from_source("", {.link_files = {"absent.cu"}}); }),
              HasSubstr("cannot read absent.cu"));
}

TEST_F(Linking, ChildLaunchGetsTheDeviceRuntimeAndRunsOnce) {
  settings.flags = "";
  const Buffer<float> data(ramp(n));
  from_source(R"(
    __global__ void child(float* data, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) data[i] += 1;
    }
    __global__ void increment(float* data, int n) {
      if (blockIdx.x + threadIdx.x == 0) child<<<(n + 127) / 128, 128>>>(data, n);
    })",
              {.flags = "-rdc=true"})
      .kernel("increment")
      .launch(grid(4, 256), data, n);
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_THAT(only_choice().reason, HasSubstr("launches others"));
}

}  // namespace
}  // namespace hone::test
