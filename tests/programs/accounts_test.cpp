#include <gtest/gtest.h>

#include <memory>

#include "tuning/auto/account.hpp"
#include "tuning/auto/claims.hpp"

namespace hone::test {
namespace {

TEST(Accounts, SamplesSpeakForAllLaunchesAndRunsAtOnceAddUp) {
  Allowance allowance(true);
  KernelUsage stored;
  Account first(stored, allowance);
  Account second(stored, allowance);
  for (Account* account : {&first, &second}) {
    for (int i = 0; i < 1000; ++i) {
      if (const std::uint64_t number = account->count_launch(); i % 100 == 0) {
        account->add({number}, i == 500 ? 10'010 : 10);  // one has met a pause
      }
    }
    account->add_to(stored);
    account->add_to(stored);
  }
  EXPECT_EQ(stored.launches, 2000U);
  EXPECT_NEAR(stored.gpu_seconds, 2 * (0.01 + 0.01), 1e-9);
}

TEST(Accounts, LaunchThatIsStoredBeforeItsTimeIsKnownKeepsThatTime) {
  Allowance allowance(true);
  Account account({}, allowance);
  KernelUsage stored;
  const std::uint64_t number = account.count_launch();
  account.add_to(stored);
  account.add({number}, 2e6);
  account.add_to(stored);
  EXPECT_EQ(stored.launches, 1U);
  EXPECT_DOUBLE_EQ(stored.gpu_seconds, 2);
}

TEST(Accounts, ShortRunStartsAWorkerOnlyIfItIsKnownToOutlastIt) {
  // However long this process has run, its earnings are then gone.
  const auto short_run = [](Seconds more) {
    auto allowance = std::make_unique<Allowance>(true, time_running() + more);
    allowance->earn(-time_running());
    return allowance;
  };
  EXPECT_FALSE(short_run(Seconds(0.2))->covers_worker(Seconds(0.03)));
  EXPECT_TRUE(short_run(Seconds(60))->covers_worker(Seconds(0.03)));
  EXPECT_FALSE(short_run(Seconds(60))->covers_worker(Seconds(0.05)));
  EXPECT_FALSE(short_run(Seconds(60))->await(Seconds(0.05), {}));
}

TEST(Accounts, TrialsThatOverrunKeepNoKernelFromItsWinner) {
  Allowance allowance(true);
  allowance.spend(Seconds(1e6));
  EXPECT_TRUE(allowance.covers_bookkeeping());
  allowance.spend_on_bookkeeping(Seconds(0.02));
  EXPECT_FALSE(allowance.covers_bookkeeping());
  allowance.forgive(Seconds(1e6));
  EXPECT_TRUE(allowance.covers_bookkeeping());
}

TEST(Accounts, AllowanceGrowsByHalfOfWhatIsSaved) {
  Allowance allowance(true);
  allowance.spend(Seconds(1000));
  EXPECT_FALSE(allowance.covers(Seconds(1)));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(allowance.await(Seconds(1), stop.get_token()));
  allowance.earn(Seconds(1500));
  EXPECT_FALSE(allowance.covers(Seconds(1)));
  allowance.earn(Seconds(503));
  EXPECT_TRUE(allowance.covers(Seconds(1)));
}

TEST(Accounts, CostlierKernelOfTheLastRunGoesBeforeOneThatIsLaunchedFirst) {
  Claims claims({{"costly", {.claim_seconds = 8}}, {"done", {.gpu_seconds = 99}}});
  EXPECT_FALSE(claims.make("cheap", 1));
  EXPECT_TRUE(claims.make("costly", 8));
  claims.withdraw("costly");
  EXPECT_TRUE(claims.make("cheap", 1));
}

TEST(Accounts, ClaimThatIsNotMadeAgainFades) {
  Allowance allowance(true);
  KernelUsage stored{.claim_seconds = 8};
  for (int run = 0; run < 4; ++run) {
    Account(stored, allowance).add_to(stored);
  }
  EXPECT_TRUE(Claims({{"costly", stored}}).make("cheap", 1));
}

}  // namespace
}  // namespace hone::test
