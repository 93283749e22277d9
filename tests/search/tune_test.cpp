#include <gmock/gmock.h>

#include <map>
#include <set>

#include "search/scripted_world.hpp"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

/// 100 us, times the factor of each word that the variant has.
auto factors(const std::map<std::string, double>& words) {
  return [words](const std::string& variant) {
    double time = 100;
    for (const auto& [word, factor] : words) {
      time *= contains(variant, word) ? factor : 1;
    }
    return time;
  };
}

class Tune : public testing::Test, public ScriptedWorld {
 protected:
  Tuning run(const std::string& flags = "", double budget = 1e9) {
    return tune(threads(1 << 20), flags, budget);
  }
};

TEST_F(Tune, WinnerThatCrashesBesideTheMathsFlagsIsNotChosen) {
  precision = ieee;
  time_us = factors({{"block=512 ", 0.5}, {"block=128 ", 0.7}, {"prec-div=false", 0.5}});
  crashes = [&](const std::string& variant) {
    return contains(checked.empty() ? "" : checked.back(), "prec-div=false") &&
           contains(variant, "prec-div=true") && contains(variant, "block=512 ");
  };
  const Tuning tuning = run("-rest=baseline -block=auto -prec-div=auto");
  EXPECT_EQ(tuning.winner.block, Dim(128));
  EXPECT_THAT(tuning.winner.flags, HasSubstr("-prec-div=true"));
  EXPECT_THAT(tuning.trials, Contains(Field(&Trial::status, Status::crashed)));
}

TEST_F(Tune, FindsAGainThatNoSingleChangeShows) {
  is_exhaustive = true;
  time_us = [](const std::string& variant) {
    return contains(variant, "prec-div=false") && contains(variant, "count=64") &&
                   contains(variant, "block=128 ")
               ? 40.0
               : 100.0;
  };
  EXPECT_THAT(run().winner.flags,
              AllOf(HasSubstr("-ftz=false -prec-div=false -prec-sqrt=true -maxrregcount=64"),
                    HasSubstr("-block=128")));
}

TEST_F(Tune, ARelaxedFlagStaysOnlyIfItGainsTwoPercent) {
  time_us = factors({{"ftz=true", 0.99}, {"prec-div=false", 0.97}, {"block=512", 0.8}});
  EXPECT_THAT(run().winner.flags,
              AllOf(HasSubstr("-ftz=false -prec-div=false"), HasSubstr("-block=512")));
}

TEST_F(Tune, PrecisionIsKeptWhereACapGivesTheSameSpeed) {
  is_exhaustive = true;
  time_us = [](const std::string& variant) {
    return contains(variant, "ftz=true") ? 50.0 : contains(variant, "count=80") ? 50.4 : 100.0;
  };
  EXPECT_THAT(run().winner.flags, AllOf(HasSubstr("-ftz=false"), HasSubstr("-maxrregcount=80")));
}

TEST_F(Tune, AGainUnderTwoPercentLeavesTheBaseline) {
  time_us = factors({{"block=512", 0.985}});
  const Tuning tuning = run();
  EXPECT_EQ(tuning.winner.flags, tuning.baseline.flags);
}

class SmallGains : public Tune {
 protected:
  /// The winner's flags, among three assumptions whose passes have those factors.
  std::string winner_where(double overlap, double block, double quotients) {
    shows_passes = true;
    kernel.traits.has_precise_quotients = true;
    time_us = factors(
        {{"await-previous", overlap}, {"fold-block", block}, {"inline-quotients", quotients}});
    return run("-rest=baseline -overlap=auto -fold-shape=auto -inline-div=auto").winner.flags;
  }

  /// Under ieee, beside an assumption that gains much.
  Tuning surveyed_where(double overlap, double maths) {
    precision = ieee;
    shows_passes = true;
    time_us =
        factors({{"await-previous", overlap}, {"fold-block", 0.8}, {"prec-div=false", maths}});
    return run("-rest=baseline -overlap=auto -fold-shape=auto -prec-div=auto");
  }
};

TEST_F(SmallGains, OneThatIsAloneIsGivenUp) {
  EXPECT_THAT(winner_where(0.985, 1, 0.8),
              HasSubstr("-fold-shape=none -inline-div=true -overlap=false"));
}

TEST_F(SmallGains, NoMoreThanTwoPercentIsGivenUpInAll) {
  const std::string flags = winner_where(0.985, 0.985, 0.8);
  EXPECT_NE(contains(flags, "-overlap=true"), contains(flags, "-fold-shape=block")) << flags;
}

TEST_F(SmallGains, StayWhereOnlyTogetherTheyBeatTheGeneralWinner) {
  EXPECT_THAT(winner_where(0.985, 0.985, 1),
              AllOf(HasSubstr("-fold-shape=block"), HasSubstr("-inline-div=false -overlap=true")));
}

TEST_F(SmallGains, ChangeThatGainsNothingGoesEvenThen) {
  EXPECT_THAT(winner_where(0.987, 0.987, 0.998), HasSubstr("-inline-div=false"));
}

TEST_F(SmallGains, OneThatIsGivenUpDoesNotRestartTheSurveyOfMathsFlags) {
  const Tuning tuning = surveyed_where(0.985, 0.5);
  EXPECT_THAT(tuning.winner.flags, HasSubstr("-overlap=false"));
  EXPECT_DOUBLE_EQ(tuning.with_tolerance.value().time_us.value(), 100 * 0.985 * 0.8 * 0.5);
}

TEST_F(SmallGains, OneThatIsGivenUpIsNotCreditedToTheMathsFlags) {
  const Tuning tuning = surveyed_where(0.981, 0.999);
  EXPECT_THAT(tuning.winner.flags, HasSubstr("-overlap=false"));
  EXPECT_FALSE(tuning.with_tolerance.has_value());
}

TEST(TuneWithNoise, NoVariantWinsByLuck) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    ScriptedWorld world;
    world.noise = 0.03;
    world.random.seed(seed);
    const Tuning tuning = world.tune(threads(1 << 20));
    EXPECT_EQ(tuning.winner.flags, tuning.baseline.flags) << "seed " << seed;
  }
}

TEST(TuneWithNoise, AGainJustUnderTheMarginSeldomPasses) {
  int kept = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    ScriptedWorld world;
    world.time_us = factors({{"prec-div=false", 0.984}, {"block=512", 0.8}});
    world.noise = 0.01;
    world.random.seed(seed);
    kept +=
        contains(
            world.tune(threads(1 << 20), "-rest=baseline -prec-div=auto -block=auto").winner.flags,
            "prec-div=false")
            ? 1
            : 0;
  }
  EXPECT_LE(kept, 3);
}

TEST_F(Tune, ALongKernelIsRacedOnceIfItsTimesRepeat) {
  time_us = [](const std::string& variant) { return contains(variant, "ftz=true") ? 4e4 : 5e4; };
  EXPECT_THAT(run("-rest=baseline -ftz=auto").winner.flags, HasSubstr("-ftz=true"));
  EXPECT_EQ(timings, 2 + 2);
}

TEST_F(Tune, AStrayTimeOfALongKernelDoesNotWin) {
  for (const std::size_t stray : {1, 3}) {  // the baseline's first, and its first in the race
    ScriptedWorld world;
    world.time_us = [&](const std::string& variant) {
      return contains(variant, "ftz=true") ? 4.99e4 : world.timings == stray ? 6e4 : 5e4;
    };
    const Tuning tuning = world.tune(threads(1 << 20), "-rest=baseline -ftz=auto");
    EXPECT_EQ(tuning.winner.flags, tuning.baseline.flags) << stray;
  }
}

TEST(TuneWithNoise, AStrayTimeOfALongKernelDoesNotLose) {
  for (const int stray : {2, 3, 4}) {  // the faster one's times after its first
    ScriptedWorld world;
    int seen = 0;
    world.time_us = [&](const std::string& variant) {
      if (!contains(variant, "ftz=true")) {
        return 5e4;
      }
      return ++seen == stray ? 7e4 : 4e4;
    };
    const Tuning tuning = world.tune(threads(1 << 20), "-rest=baseline -ftz=auto");
    EXPECT_THAT(tuning.winner.flags, HasSubstr("-ftz=true")) << stray;
  }
}

TEST(TuneWithNoise, ACloseRaceOfDearTimingsKeepsToTheBudget) {
  ScriptedWorld world;
  world.seconds_per_timing = 0.1;
  world.time_us = [&](const std::string& variant) {
    const bool is_lucky = world.timings / 4 % 2 == 0;
    return !contains(variant, "ftz=true") ? 100 : is_lucky ? 97.0 : 99.0;
  };
  world.tune(threads(1 << 20), "-rest=baseline -ftz=auto", 5);
  EXPECT_LT(world.seconds(), 5);
}

TEST_F(Tune, WinnerThatFailsItsFinalCheckGivesWayToTheNext) {
  time_us = factors({{"block=512 ", 0.5}, {"block=128 ", 0.7}});
  fails_final_check = [](const std::string& variant) { return contains(variant, "block=512 "); };
  EXPECT_EQ(run("-rest=baseline -block=auto").winner.block, Dim(128));
}

TEST_F(Tune, WinnerWhoseLaunchMayReorderSumsIsHeldToEqualBitsAtTheBaselinesLaunch) {
  precision = ieee;
  time_us = factors({{"block=512 ", 0.5}, {"dlcm=cg", 0.9}});
  fails_final_check = [](const std::string& variant) {
    return contains(variant, "dlcm=cg") && contains(variant, "block=256 ");
  };
  const Tuning tuning =
      tune(threads(1 << 20).block_limits(32, 1024), "-rest=baseline -block=auto -dlcm=auto", 1e9);
  EXPECT_THAT(tuning.winner.flags, HasSubstr("-dlcm=default"));
  EXPECT_EQ(tuning.winner.block, Dim(512));
}

TEST_F(Tune, EqualCodeAtAnEqualBlockIsTimedOnce) {
  code = [](const std::string& options) {
    return contains(options, "ftz=true") ? "flushed" : "same";
  };
  time_us = factors({{"flushed", 0.5}});
  const Tuning tuning = run("-overlap=false");
  EXPECT_EQ(checked.size(), 2 * 6 - 1);
  EXPECT_EQ(std::set(checked.begin(), checked.end()).size(), checked.size());
  EXPECT_THAT(tuning.winner.flags,
              HasSubstr("-ftz=true -prec-div=true -prec-sqrt=true -maxrregcount=none"));
  EXPECT_EQ(tuning.winner.status, Status::ok);
  EXPECT_THAT(tuning.trials, Contains(Field(&Trial::status, Status::duplicate)));
}

TEST(TuneWithFaults, AFailureCostsOnlyItsVariant) {
  for (const Status failure : {Status::wrong, Status::crashed, Status::timed_out,
                               Status::cannot_launch, Status::compile_failed}) {
    ScriptedWorld world;
    world.time_us = factors({{"ftz=true", 0.1}, {"prec-div=false", 0.5}});
    world.status = [&](auto& variant) {
      return contains(variant, "ftz=true") ? failure : Status::ok;
    };
    const Tuning tuning = world.tune(threads(1 << 20));
    EXPECT_THAT(tuning.winner.flags, HasSubstr("-ftz=false -prec-div=false"));
    EXPECT_THAT(tuning.trials, Contains(Field(&Trial::status, failure)));
  }
}

TEST_F(Tune, PinnedAxesAreNotSearched) {
  time_us = factors({{"prec-div=false", 0.5}, {"block=64 ", 0.5}});
  EXPECT_THAT(run("-prec-div=true").winner.flags,
              AllOf(HasSubstr("-prec-div=true"), HasSubstr("-block=64")));
  EXPECT_THAT(checked, Each(Not(HasSubstr("prec-div=false"))));
}

TEST_F(Tune, TheBudgetEndsTheSearchWithTheBestSoFar) {
  time_us = factors({{"ftz=true", 0.5}});
  const Tuning tuning = run("", 0.6);
  EXPECT_TRUE(tuning.cut_by_budget);
  EXPECT_LT(seconds(), 0.9);
  EXPECT_EQ(tuning.winner.time_us, 50);
}

TEST_F(Tune, ALaunchThatProvesNothingIsDeclinedForNow) {
  reference.inconclusive = "zeros";
  EXPECT_THAT([&] { (void)run(); },
              testing::Throws<Declined>(testing::Property(&Declined::may_pass, true)));
  EXPECT_TRUE(checked.empty());
}

TEST_F(Tune, AnUnstableBaselineAllowsOnlyCaps) {
  reference.unstable = "atomics";
  time_us = factors({{"ftz=true", 0.5}, {"block=64 ", 0.5}, {"count=48", 0.9}});
  const Tuning tuning = run();
  EXPECT_EQ(tuning.winner.time_us, 90);
  EXPECT_THAT(checked, Each(AllOf(HasSubstr("ftz=false"), HasSubstr("block=256"))));
  EXPECT_THAT(tuning.limitation, HasSubstr("atomics"));
}

}  // namespace
}  // namespace hone::test
