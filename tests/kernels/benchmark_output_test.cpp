#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/output.hpp"

namespace hone::bench {
namespace {

using ::testing::HasSubstr;

const Machine machine{.gpu = "Test GPU", .driver = "driver 1", .nvrtc = "NVRTC 2"};

Result timed(const std::string& kernel, double baseline_us, double winner_us) {
  return {.problem = "8 cells",
          .report = {
              .kernel = kernel,
              .outcome = Outcome::tuned,
              .seconds = 1.5,
              .compiled = 8,
              .timed = 5,
              .baseline = {.flags = "-ftz=false -prec-div=true -block=256", .time_us = baseline_us},
              .winner = {.flags = "-ftz=false -prec-div=false -block=64",
                         .time_us = winner_us,
                         .error = 2e-7}}};
}

TEST(BenchmarkOutput, ARowShowsOnlyTheFlagsThatDifferFromTheBaseline) {
  EXPECT_THAT(to_markdown(machine, {timed("a", 100, 50)}),
              HasSubstr("| `a` | 8 cells | 100.0 | 50.0 | 2.00x | `-prec-div=false -block=64` | "
                        "2e-07 | 8 | 5 | 1.50 | no |\n"));
}

TEST(BenchmarkOutput, AnUntunedKernelHasNoTimeAndIsLeftOutOfTheMean) {
  const Result untuned{.problem = "8 cells", .report = {.kernel = "c", .reason = "no room"}};
  const std::string text = to_markdown(machine, {timed("a", 100, 50), timed("b", 80, 10), untuned});
  EXPECT_THAT(text, HasSubstr("| `c` | 8 cells | - | - | - | baseline | - |"));
  EXPECT_THAT(text, HasSubstr("- `c`: no room\n"));
  EXPECT_THAT(text, HasSubstr("over 2 kernels: **4.00x**"));
}

TEST(BenchmarkOutput, AMismatchIsInTheTextAndInTheJson) {
  Result result = timed("a", 100, 50);
  result.mismatch = "out[3] is 1";
  EXPECT_THAT(to_markdown(machine, {result}), HasSubstr("- `a` is **wrong**: out[3] is 1\n"));

  const auto json = nlohmann::json::parse(to_json(machine, {result}));
  EXPECT_EQ(json.at("gpu"), "Test GPU");
  EXPECT_EQ(json.at("kernels").at(0).at("mismatch"), "out[3] is 1");
  EXPECT_EQ(json.at("kernels").at(0).at("report").at("winner").at("time_us"), 50.0);
}

}  // namespace
}  // namespace hone::bench
