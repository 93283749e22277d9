#include <gtest/gtest.h>

#include <set>

#include "model/choice.hpp"

namespace hone {
namespace {

TEST(LaunchRule, TilesCoverTheThreadsOfTheCall) {
  const LaunchRule rule{.block = Dim(32, 8), .tiling = Tiling{Dim(64, 2), Dim(192, 2)}};
  // Both run 320 by 24 threads.
  for (const Shape& shape : {grid(Dim(10, 3), Dim(32, 8)), threads(300, 17)}) {
    const Geometry geometry = geometry_of(rule, shape.data());
    EXPECT_EQ(geometry.grid, Dim(2, 12));
    EXPECT_EQ(geometry.block, Dim(64, 2));
  }
}

TEST(LaunchRule, TilingDoesNotRescueAGridThatCudaWouldRefuse) {
  const LaunchRule rule{.block = 32, .tiling = Tiling{32, Dim(32, 4)}};
  EXPECT_FALSE(fits_within(geometry_of(rule, grid(Dim(1, 70'000), 32).data()).grid, max_grid));
}

TEST(LaunchRule, GuardSeesTheShapeAsTheKernelsSourceDoes) {
  const LaunchRule rule{.block = 64, .tiling = Tiling{32, 128}};
  const Guard guard{.block = Dim(64), .grid = Dim(10)};
  EXPECT_TRUE(holds_for_shape(guard, rule, grid(10, 64).data()));
  EXPECT_TRUE(holds_for_shape(guard, rule, threads(600).data()));
  EXPECT_FALSE(holds_for_shape(guard, rule, threads(641).data()));
  EXPECT_FALSE(holds_for_shape(guard, rule, grid(10, 32).data()));
}

TEST(LaunchRule, EveryPartOfAGeometryCountsInAnIdentity) {
  const auto build = std::make_shared<const Build>();
  const std::vector<Geometry> geometries{
      {}, {.grid = 2}, {.block = 2}, {.shared_bytes = 2}, {.carveout = 2}};
  std::set<std::string> identities;
  for (const Geometry& geometry : geometries) {
    identities.insert(identity({build, geometry}));
  }
  EXPECT_EQ(identities.size(), geometries.size());
}

}  // namespace
}  // namespace hone
