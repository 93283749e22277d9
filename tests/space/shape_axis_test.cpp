#include <gmock/gmock.h>

#include <array>

#include "compile/fixture.hpp"
#include "search/scripted_world.hpp"
#include "tuning/steps/preparation.hpp"

// Axes that exist only here, for what an axis may do with the shape of a launch.
namespace hone::test {
namespace {

/// Builds the kernel for its block.
constexpr Axis known_block_axis{
    .name = "known-block",
    .plain = "false",
    .stage = Stage::passes,
    .offer = [](const LaunchInfo&) { return Offer{{"true"}}; },
    .apply =
        [](const Axis&, const std::string& value, const LaunchInfo& launch_info, Variant& variant) {
          if (value == "true") {
            const Dim block = call_geometry(variant, launch_info).block;
            variant.recipe.passes.push_back({"fold-block", {block.x, block.y, block.z}});
            variant.guard.block = block;
          }
        }};

/// Builds the kernel for its grid.
constexpr Axis known_grid_axis{
    .name = "known-grid",
    .plain = "false",
    .effect = Effect::assumption,
    .offer = [](const LaunchInfo&) { return Offer{{"true"}}; },
    .apply =
        [](const Axis&, const std::string& value, const LaunchInfo& launch_info, Variant& variant) {
          if (value == "true") {
            variant.guard.grid = call_geometry(variant, launch_info).grid;
            variant.recipe.options.push_back(cat("-DGRID=", variant.guard.grid->x));
          }
        }};

/// Has each block do the work of several, where there are that many.
constexpr Axis merging_axis{
    .name = "merge",
    .plain = "1",
    .stage = Stage::passes,
    .effect = Effect::order,
    .offer =
        [](const LaunchInfo& launch_info) {
          return geometry_for(launch_info.shape, launch_info.block).grid.x >= 4 ? Offer{{"2", "4"}}
                                                                                : Offer{};
        },
    .apply =
        [](const Axis&, const std::string& value, const LaunchInfo& launch_info, Variant& variant) {
          if (value != "1") {
            const Dim block = launch_info.block;
            variant.recipe.options.push_back("-DMERGE=" + value);
            variant.recipe.passes.push_back({std::string(Mapping::pass)});
            variant.launch.tiling = Tiling{block, block.x * parse_integer(value).value()};
          }
        }};

class ShapeAxes : public testing::Test, public ScriptedWorld {
 protected:
  /// With the block as the only other axis.
  Pinned pinned_for(const Axis& axis, const std::string& pin = "auto") {
    axes_ = {&axis, find_axis("block")};
    return {.kernel = "k", .pins = {.axes = {{std::string(axis.name), pin}}}, .axes = axes_};
  }

  static LaunchInfo launch_of(const Shape& shape) {
    return {std::make_shared<const Build>(plain_build()), shape.data(), known_architecture(90)};
  }

  Tuning tune_with(const Axis& axis, const Shape& shape) {
    return hone::tune({{pinned_for(axis), launch_of(shape)}, 1e9, true}, *this, *this, *this);
  }

 private:
  std::array<const Axis*, 2> axes_{};
};

TEST_F(ShapeAxes, OfferDependsOnTheShape) {
  EXPECT_EQ(Space(pinned_for(merging_axis), launch_of(grid(3, 64))).size(), 1);
  EXPECT_EQ(Space(pinned_for(merging_axis), launch_of(grid(4, 64))).size(), 3);
}

TEST_F(ShapeAxes, TrialsAndLaterLaunchesGetTheChangedGrid) {
  const Space space(pinned_for(merging_axis), launch_of(grid(10, 64)));
  EXPECT_EQ(space.candidate({2}, space.launch_info().baseline).geometry.grid, Dim(3));

  time_us = [](const std::string& variant) { return contains(variant, "MERGE=4") ? 50.0 : 100.0; };
  const Tuning tuning = tune_with(merging_axis, grid(10, 64));
  EXPECT_EQ(tuning.winner.flags, "-merge=4");
  EXPECT_EQ(geometry_of(tuning.general_variant.launch, grid(16, 64).data()).grid, Dim(4));
}

TEST_F(ShapeAxes, WinnerThatAssumesItsGridComesWithAGuardAndAGeneralWinner) {
  time_us = [](const std::string& variant) { return contains(variant, "GRID=10") ? 50.0 : 100.0; };
  const Tuning tuning = tune_with(known_grid_axis, grid(10, 64));
  ASSERT_TRUE(tuning.special_variant);
  EXPECT_EQ(tuning.special_variant->guard, Guard{.grid = Dim(10)});
  EXPECT_TRUE(tuning.general_variant.guard.empty());
}

TEST_F(ShapeAxes, CodeIsNeverTriedInAShapeThatItWasNotBuiltFor) {
  (void)tune_with(known_grid_axis, threads(1 << 20));
  const auto assumes = testing::HasSubstr("GRID=");
  EXPECT_THAT(checked, testing::Contains("-DGRID=4096 block=256 "));
  EXPECT_THAT(checked, testing::Contains(assumes).Times(1));
}

TEST_F(ShapeAxes, PassIsPartOfTheRecipeAndKeepsOtherBlocksAway) {
  const Space space(pinned_for(known_block_axis), launch_of(threads(1 << 20)));
  EXPECT_EQ(space.recipe({1, 0}).passes, (std::vector<PassStep>{{"fold-block", {256, 1, 1}}}));
  EXPECT_TRUE(space.allows({1, 0}));
  EXPECT_TRUE(space.allows({0, 1}));
  EXPECT_FALSE(space.allows({1, 1}));
  EXPECT_THROW((void)space.candidate({1, 1}, space.launch_info().baseline), ArgumentError);

  const Space pinned(pinned_for(known_block_axis, "true"), launch_of(threads(1 << 20)));
  EXPECT_TRUE(pinned.allows({0, 0}));
  EXPECT_FALSE(pinned.allows({0, 1}));
}

TEST_F(ShapeAxes, ProgramThatKeepsStateGetsNoPass) {
  LaunchInfo launch_info = launch_of(grid(4, 64));
  launch_info.baseline = std::make_shared<const Build>(
      build_of("__device__ int count; __global__ void k() { ++count; }"));
  const Space space(pinned_for(known_block_axis, "true"), launch_info);
  EXPECT_TRUE(space.recipe(space.baseline()).passes.empty());
  EXPECT_THAT(space.warnings(), testing::ElementsAre(testing::HasSubstr("is ignored")));
}

TEST_F(ShapeAxes, PinnedPassIsBuiltIntoTheBaselineForTheBlockThatItGets) {
  Engine engine({});
  const KernelSpec spec{
      std::make_shared<const Source>(text_source(
          "__global__ void k(int* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }")),
      pinned_for(known_block_axis, "true")};
  int compiled = 0;
  const Space space =
      prepare_space(engine.compiler(), spec, {}, "sm_90", launch_of(threads(1 << 20)), compiled);
  const auto code_with = [&](std::vector<PassStep> passes) {
    const Recipe recipe{.kernel = "k", .passes = std::move(passes)};
    return engine.compiler().start(spec.source, recipe, "sm_90").get().build->code;
  };
  EXPECT_EQ(space.launch_info().baseline->code, code_with({{"fold-block", {256, 1, 1}}}));
  EXPECT_NE(space.launch_info().baseline->code, code_with({}));
}

}  // namespace
}  // namespace hone::test
