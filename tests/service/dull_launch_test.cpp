#include "service/fixture.hpp"

// Launches whose own data would prove nothing.
namespace hone::test {
namespace {

using DullLaunch = LaunchTest;

TEST_F(DullLaunch, ZerosAreTuned) {
  const Buffer<float> out(n);
  kernel("scale").launch(threads(n), out, Buffer<float>(n), 2, n);
  EXPECT_EQ(out.read(), ramp(n, 0, 0));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << to_string(only_choice());
}

TEST_F(DullLaunch, OneValueEverywhereIsTuned) {
  const Buffer<float> data(n);
  kernel("increment").launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 1, 0));
  EXPECT_EQ(count_trials(only_choice(), Status::ok), 6) << to_string(only_choice());
}

TEST_F(DullLaunch, OutputsThatHoldTheResultsAlreadyAreTunedWithAToleranceToo) {
  settings.flags = search_only({"prec-div"});
  const ScopedVariable rules("STANDIN_RULES", "divide: !precise_div -> time*0.5");
  std::vector<float> quotients = ramp(n, 0.3F);
  const Buffer<float> a(quotients);
  for (float& value : quotients) {
    value /= 7;
  }
  const Report report =
      kernel("divide", {.precision = 1e-5})
          .tune(threads(n), Buffer<float>(quotients), a, Buffer<float>(ramp(n, 7, 0)), n);
  EXPECT_EQ(trial_with(report, "-prec-div=false").status, Status::ok) << to_table(report);
}

TEST_F(DullLaunch, ClearingClearIntegersIsTunedAndItsCoverageChecked) {
  settings.flags = search_only({"waves", "block"});
  constexpr int many = 1 << 19;
  const Buffer<int> out(many);
  // The kernel does not stride, whatever the caller says.
  const Report report = kernel("fill").tune(threads(many).grid_stride(), out, 0, many);
  EXPECT_EQ(report.outcome, Outcome::tuned) << report.reason;
  EXPECT_EQ(trial_with(report, "-waves=1").status, Status::wrong);
  EXPECT_GE(count_trials(report, Status::ok), 6);
}

TEST_F(DullLaunch, ErrorFlagThatOnlyPerturbedDataSetsLeavesEveryAxisInPlay) {
  settings.flags = search_only({"fold"});
  const Buffer<float> data(ramp(n));
  const Report report = kernel("checked_increment").tune(threads(n), data, Buffer<int>(1), n);
  EXPECT_EQ(trial_with(report, "-fold=n").error, 0.0) << report.reason;
}

TEST_F(DullLaunch, WrongVariantIsFoundOnZeros) {
  const Report report =
      kernel("fragile_increment").tune(threads(n).block_limits(32, 1024), Buffer<float>(n), n);
  EXPECT_EQ(trial_with(report, "-block=32").status, Status::wrong);
  EXPECT_GE(report.winner.block.x, 256);
}

TEST_F(DullLaunch, OneThatDoesNothingIsTriedAgainAtPowersOfTwo) {
  const Buffer<float> data(ramp(n));
  const Kernel increment = kernel("increment");
  for (const int count : {0, 0, n}) {
    increment.launch(threads(n), data, count);
  }
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_EQ(only_choice().outcome, Outcome::untuned);
  EXPECT_THAT(only_choice().reason, HasSubstr("changes nothing"));
  EXPECT_TRUE(service().cache_entries().empty());

  increment.launch(threads(n), data, n);
  EXPECT_EQ(data.read(), ramp(n, 3));
  EXPECT_EQ(choices().back().outcome, Outcome::tuned);
}

TEST_F(DullLaunch, WhatCannotBeTunedCostsALaterRunNothing) {
  const Buffer<float> data(ramp(n));
  kernel("increment").launch(threads(n), data, 0);
  restart();
  // Any use of one would show in the reason.
  const ScopedVariable worker("HONE_WORKER", directory.path() / "no-worker");
  const Kernel increment = kernel("increment");
  for (int i = 0; i < 9; ++i) {
    increment.launch(threads(n), data, i == 8 ? n : 0);
  }
  EXPECT_EQ(data.read(), ramp(n, 2));
  EXPECT_THAT(only_choice().reason,
              HasSubstr("its tuning was declined: this launch changes nothing"));
  EXPECT_EQ(log.size(), 1U);
}

TEST_F(DullLaunch, WhatWasRememberedYieldsToRetune) {
  const Buffer<float> data(ramp(n));
  kernel("increment").launch(threads(n), data, -1);
  restart();
  const Kernel increment = kernel("increment");
  EXPECT_EQ(increment.tune(threads(n), data, n).outcome, Outcome::untuned);
  increment.retune();
  EXPECT_EQ(increment.tune(threads(n), data, n).outcome, Outcome::tuned);
}

TEST_F(DullLaunch, WarmUpWithNoWorkDoesNotKeepALaterRunFromTuning) {
  const Buffer<float> data(ramp(n));
  kernel("increment").launch(threads(n), data, 0);
  restart();
  EXPECT_EQ(kernel("increment").tune(threads(n), data, n).outcome, Outcome::tuned);
}

TEST_F(DullLaunch, ShortBudgetIsRememberedUntilItIsRaised) {
  const Buffer<float> data(ramp(n));
  const auto reason_with = [&](std::chrono::milliseconds budget) {
    restart();
    return kernel("increment", {.budget = budget}).tune(threads(n), data, n).reason;
  };
  EXPECT_THAT(reason_with(std::chrono::milliseconds(1)), testing::StartsWith("the budget ended"));
  EXPECT_THAT(reason_with(std::chrono::milliseconds(1)),
              testing::StartsWith("its tuning was declined"));
  EXPECT_EQ(reason_with(std::chrono::minutes(2)), "");
}

TEST_F(DullLaunch, FailedTrialIsRememberedUntilItsMemoryIsNamed) {
  const Buffer<float> data(ramp(n));
  const auto address = reinterpret_cast<std::uintptr_t>(data.data());
  const auto report_with = [&](const Shape& shape) {
    restart();
    return kernel("hidden_increment")
        .tune(shape, static_cast<unsigned>(address >> 32U), static_cast<unsigned>(address), n);
  };
  EXPECT_THAT(report_with(threads(n)).reason, testing::StartsWith("the baseline failed"));
  EXPECT_THAT(report_with(threads(n)).reason, testing::StartsWith("its tuning was declined"));
  EXPECT_EQ(report_with(threads(n).uses(span(data.data(), n))).outcome, Outcome::tuned);
}

}  // namespace
}  // namespace hone::test
