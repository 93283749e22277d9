#include "space/occupancy.hpp"

#include <gmock/gmock.h>

namespace hone {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Occupancy, StepsAt256ThreadsOnHopper) {
  EXPECT_THAT(register_steps(known_architecture(90), {}, 256, 0),
              ElementsAre(255, 128, 80, 64, 48, 40, 32));
}

TEST(Occupancy, StepsEndWhereSomethingElseLimits) {
  EXPECT_THAT(register_steps(known_architecture(75), {}, 256, 0), ElementsAre(255, 128, 80, 64));
  EXPECT_THAT(register_steps(known_architecture(90), {}, 256, 100'000), ElementsAre(255, 128));
  EXPECT_THAT(register_steps(known_architecture(90), {}, 1024, 0), ElementsAre(64, 32));
}

TEST(Occupancy, NamesWhatLimitsIt) {
  const Architecture hopper = known_architecture(90);
  const Occupancy hungry = occupancy(hopper, {.registers = 96}, 256, 0);
  EXPECT_EQ(hungry.fraction(), 0.25);
  EXPECT_THAT(hungry.limits, ElementsAre("registers"));
  EXPECT_THAT(occupancy(hopper, {.registers = 32}, 256, 0).limits, ElementsAre("warps"));
  EXPECT_THAT(occupancy(hopper, {.registers = 32}, 32, 0).limits, ElementsAre("blocks"));
  EXPECT_THAT(occupancy(hopper, {.registers = 32}, 256, 60'000).limits,
              ElementsAre("shared memory"));
}

TEST(Occupancy, IsKnownForAGpuNewerThanHone) {
  EXPECT_GT(occupancy(known_architecture(200), {.registers = 32}, 256, 0).blocks, 0);
}

TEST(Occupancy, SaysWhyALaunchCannotBe) {
  const auto obstacle = [](const Build& build, const Geometry& geometry) {
    return launch_obstacle(known_architecture(90), 132, build, geometry);
  };
  EXPECT_EQ(obstacle({.resources = {.registers = 64}}, {1, 1024}), "");
  EXPECT_THAT(obstacle({.resources = {.registers = 65}}, {1, 1024}), HasSubstr("65 registers"));
  EXPECT_THAT(obstacle({.traits = {.max_threads = 128}}, {1, 256}), HasSubstr("launch bounds"));
  EXPECT_THAT(obstacle({}, {1, 256, 300'000}), HasSubstr("shared memory"));
  EXPECT_THAT(obstacle({}, {{1, 70'000}, 256}), HasSubstr("grid"));
}

}  // namespace
}  // namespace hone
