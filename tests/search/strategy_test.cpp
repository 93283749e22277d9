#include <cmath>
#include <numeric>

#include "search/world.hpp"

namespace hone::test {
namespace {

/// 1 at the centre, and rising from there.
double bowl(const Point& point, const Point& centre, double steepness = 0.02) {
  double time = 1;
  for (std::size_t d = 0; d < centre.size(); ++d) {
    time += steepness * std::pow(point[d] - centre[d], 2);
  }
  return time;
}

/// Up to 0.3%, and the same for the same point.
double noise(const Point& point) {
  const double phase = std::accumulate(point.begin(), point.end(), 1.0,
                                       [](double sum, int value) { return sum * 7.3 + value; });
  return 1.0015 + 0.0015 * std::sin(phase);
}

/// 1280 builds by 48 launches. Two flags pay only together, one changes no code, and two assume.
/// The optimum is 0.56; with no assumption it is 0.8, and has other registers.
World tuning() {
  World world;
  for (int flag = 0; flag < 3; ++flag) {
    world.add(2);
  }
  world.add(2, true, true);
  world.add(2, true, true);
  world.add(10);
  world.add(4);
  world.add(8, false);
  world.add(6, false);
  world.compile = [](Point build) {
    build[2] = 0;
    return build;
  };
  world.cost = [](const Point& p) {
    const double flags = p[0] != p[1] ? 1.05 : p[0] == 1 ? 0.8 : 1;
    const bool both = p[3] == 1 && p[4] == 1;
    const Point centre{static_cast<std::uint16_t>(both ? 7 : 3), 2, 5, 1};
    return flags * (both ? 0.7 : 1) * bowl({p[5], p[6], p[7], p[8]}, centre) * noise(p);
  };
  return world;
}

World billion() {
  World world;
  for (int d = 0; d < 9; ++d) {
    world.add(10, d < 7);
  }
  world.cost = [](const Point& p) { return bowl(p, {3, 7, 2, 8, 5, 1, 6, 4, 7}); };
  return world;
}

TEST(Strategy, TriesAllOfACheapDomainUnasked) {
  World world;
  world.add(8);
  world.add(8);
  world.add(6, false);
  world.cost = noise;
  EXPECT_TRUE(world.search());
  EXPECT_EQ(world.timings.size(), 8U * 8 * 6);
}

TEST(Strategy, TimesTheBaselineWhereThereIsNoChoice) {
  World world;
  world.cost = noise;
  EXPECT_TRUE(world.search());
  EXPECT_EQ(world.calls, std::vector<Point>{Point{}});
}

TEST(Strategy, ExhaustiveTimesEachCodeAtEachAllowedLaunch) {
  World world;
  world.add(100);
  world.add(3);
  world.add(20, false);
  // The builds of one code allow different launches, and some not the first.
  world.domain.allows = [](const Point& p) { return p[2] >= 5 * p[1] && p[2] < 5 * p[1] + 8; };
  world.compile = [](const Point& p) {
    return p[0] == 50 ? std::nullopt : std::optional(Point{p[0], 0, 0});
  };
  world.cost = noise;
  EXPECT_TRUE(world.search({.exhaustive = true}));
  EXPECT_EQ(world.builds.size(), 299U);
  EXPECT_EQ(world.timings.size(), 99U * 18);
}

TEST(Strategy, ExhaustiveLooksOnlyAFewBuildsAhead) {
  World world = billion();
  EXPECT_FALSE(world.search({.exhaustive = true}, 2));
  EXPECT_LE(world.most_pending, 2 * world.workers);
  EXPECT_GT(world.timings.size(), 1000U);
}

TEST(Strategy, StopsEarlyWithBothOptima) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    World world = tuning();
    EXPECT_TRUE(world.search({.seed = seed}, 10));
    EXPECT_LT(world.best, 0.56 * 1.01);
    EXPECT_LT(world.best_general, 0.8 * 1.01);
    EXPECT_LT(world.builds.size(), 200U);
    EXPECT_EQ(world.pending(), 0U);
    EXPECT_EQ(std::set(world.calls.begin(), world.calls.end()).size(), world.calls.size());
  }
}

TEST(Strategy, PolishesTheBestWithoutChangesThatGainLessThanTheirHandicap) {
  World world;
  for (int assumption = 0; assumption < 12; ++assumption) {
    world.add(2, true, true);
    world.domain.dimensions.back().handicap = 1.01;
  }
  world.cost = [](const Point& p) {
    return (p[0] == 1 ? 0.5 : 1) * (1 - 0.002 * static_cast<double>(std::ranges::count(p, 1)));
  };
  EXPECT_TRUE(world.search());
  for (std::size_t d = 0; d < 12; ++d) {
    Point neighbour(12);
    neighbour[0] = neighbour[d] = 1;
    EXPECT_TRUE(world.builds.contains(neighbour)) << d;
  }
  EXPECT_FALSE(world.builds.contains(Point(12, 1)));
}

TEST(Strategy, DoesNotRepeatARuinousChangeAfterEachSmallGain) {
  constexpr int steps = 16;
  World world;
  world.add(12);
  for (int step = 0; step < steps; ++step) {
    world.add(2);
  }
  // A step gains only after all those before it, and loses before.
  world.cost = [](const Point& p) {
    const auto stop = std::find(p.begin() + 1, p.end(), 0);
    const auto early = static_cast<double>(std::count(stop, p.end(), 1));
    return (p[0] == 0 ? 1 : 1.5) * std::pow(0.993, stop - p.begin() - 1) * std::pow(1.02, early);
  };
  EXPECT_TRUE(world.search());
  EXPECT_DOUBLE_EQ(world.best, std::pow(0.993, steps));
  EXPECT_LT(std::ranges::count_if(world.builds, [](const Point& p) { return p[0] != 0; }), 100);
}

TEST(Strategy, ChangeThatRuinsTheSpecialisationsIsStillTriedOnTheGeneralBest) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    World world;
    for (const std::size_t values : {12, 4, 4}) {
      world.add(values);
    }
    for (int assumption = 0; assumption < 3; ++assumption) {
      world.add(2, true, true);
    }
    world.cost = [](const Point& p) {
      const int assumed = p[3] + p[4] + p[5];
      const double general = p[0] == 7 ? 0.85 : p[0] != 0 ? 1.02 : 1;
      const double special = 0.6 * std::pow(0.95, assumed) * (p[0] != 0 ? 1.3 : 1);
      return (1 + 0.02 * p[1]) * (1 + 0.02 * p[2]) * (assumed != 0 ? special : general);
    };
    EXPECT_TRUE(world.search({.seed = seed}));
    EXPECT_DOUBLE_EQ(world.best_general, 0.85) << seed;
  }
}

TEST(Strategy, KeepsTheCompileWorkersBusy) {
  World world = tuning();
  EXPECT_FALSE(world.search({}, 0.85));
  EXPECT_EQ(world.builds.size() - world.pending(), 8 * world.workers);
}

TEST(Strategy, OverlapsCompilesAndTimingsToTheEnd) {
  double in_all = 0;
  double compiling = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    World world = tuning();
    world.timing_seconds = 0.002;
    EXPECT_TRUE(world.search({.seed = seed}));
    in_all += world.seconds();
    compiling += static_cast<double>(world.builds.size()) * world.build_seconds / 8;
  }
  EXPECT_LT(in_all, 1.2 * compiling);
}

TEST(Strategy, SpendsFewerTimingsWhereTheyAreSlow) {
  World quick = tuning();
  World slow = tuning();
  slow.timing_seconds = 0.1;
  EXPECT_TRUE(quick.search());
  EXPECT_TRUE(slow.search());
  EXPECT_LT(slow.timings.size(), quick.timings.size() * 2 / 3);
  EXPECT_LT(slow.best, 0.56 * 1.01);
}

TEST(Strategy, TriesHintsFirstAndEndsOnTime) {
  World world = tuning();
  world.workers = 1;
  world.domain.hints = {{1, 1, 0, 1, 1, 7, 2, 5, 1}};
  EXPECT_FALSE(world.search({}, 0.15));
  EXPECT_LT(world.best, 0.56 * 1.01);
  EXPECT_LE(world.seconds(), 0.15 + world.timing_seconds);
}

TEST(Strategy, RepeatsForASeedAndDiffersForAnother) {
  const auto calls = [](std::uint64_t seed) {
    World world = tuning();
    world.search({.seed = seed}, 0.5);
    return world.calls;
  };
  EXPECT_EQ(calls(1), calls(1));
  EXPECT_NE(calls(1), calls(2));
}

TEST(Strategy, SolvesABillionPointsWithoutListingThem) {
  World world = billion();
  std::size_t asked = 0;
  world.domain.allows = [&](const Point& p) {
    ++asked;
    return p[0] <= p[1];
  };
  EXPECT_TRUE(world.search());
  EXPECT_EQ(world.best, 1);
  EXPECT_LT(asked, 200'000U);
  EXPECT_LT(world.builds.size(), 500U);
}

TEST(Strategy, FindsItsWayWhereHardlyAnyPointIsAllowed) {
  World world = billion();
  world.domain.allows = [](const Point& p) { return std::accumulate(p.begin(), p.end(), 0) <= 6; };
  world.cost = [](const Point& p) { return bowl(p, {0, 2, 0, 0, 1, 0, 2, 0, 1}); };
  EXPECT_TRUE(world.search());
  EXPECT_EQ(world.best, 1);
}

TEST(Strategy, WorksRoundFailedBuildsAndLaunches) {
  World world = tuning();
  world.compile = [](const Point& p) { return p[6] == 3 ? std::nullopt : std::optional(p); };
  world.cost = [cost = world.cost](const Point& p) { return p[5] + p[7] > 12 ? never : cost(p); };
  EXPECT_TRUE(world.search());
  EXPECT_LT(world.best, 0.56 * 1.01);
}

TEST(Strategy, EndsWhereEverythingFails) {
  World world = billion();
  world.cost = [](const Point&) { return never; };
  EXPECT_TRUE(world.search({}, 60));
}

TEST(Strategy, CreditsAGeneralBuildWithTheTimeOfItsCode) {
  World world = tuning();
  world.compile = [](Point build) {
    build[3] = build[4] = 0;
    return build;
  };
  world.cost = [](const Point& p) { return bowl({p[5], p[6], p[7], p[8]}, {3, 2, 5, 1}); };
  EXPECT_TRUE(world.search());
  EXPECT_EQ(world.best_general, 1);
}

TEST(Strategy, SpendsExactlyTheEvaluationsOfAListedDomain) {
  World world;
  world.add(30);
  world.add(30);
  for (std::uint16_t x = 1; x < 30; ++x) {
    for (std::uint16_t y = 0; y < x; ++y) {
      world.domain.listed.push_back({x, y});
    }
  }
  world.workers = 1;
  world.cost = [](const Point& p) { return bowl(p, {20, 9}); };
  // The second is more than the model holds, and the last more than there are.
  for (const std::size_t limit : {40, 300, 1000}) {
    World copy = world;
    EXPECT_TRUE(copy.search({.max_evaluations = limit}));
    EXPECT_EQ(copy.calls.size(), std::min(limit, world.domain.listed.size()));
    EXPECT_EQ(copy.timings.size(), copy.calls.size());
    EXPECT_EQ(copy.best, 1);
  }
}

TEST(Strategy, ReportsProgressThatRisesToItsTotal) {
  World world = tuning();
  std::pair<std::size_t, std::size_t> last;
  world.search({.progress = [&](std::size_t done, std::size_t total) {
    EXPECT_GE(done, last.first);
    EXPECT_LE(done, total);
    last = {done, total};
  }});
  EXPECT_GT(last.first, 100U);
  EXPECT_EQ(last.first, last.second);
}

}  // namespace
}  // namespace hone::test
