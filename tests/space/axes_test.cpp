#include <gmock/gmock.h>

#include <set>

#include "cache/keys.hpp"
#include "model/codec.hpp"
#include "ptx/passes/list.hpp"
#include "space/launches.hpp"
#include "support/text.hpp"

// What every axis must keep to. These tests walk the list, so a new axis is in them at once.
namespace hone::test {
namespace {

/// A launch for which every axis has something to offer. Only one of one dimension can stride.
LaunchInfo generous_launch(bool strides) {
  Build build = plain_build();
  build.traits.parameter_sizes = {8, 8, 4};
  build.traits.accesses.written = 1;
  build.traits.independence = Independence::threads;
  build.traits.has_precise_quotients = true;
  return {
      .baseline = std::make_shared<const Build>(build),
      .shape = (strides ? threads(1 << 24).grid_stride() : threads(1 << 12, 1 << 12)).data(),
      .architecture = known_architecture(90),
      .precision = 1e-5,
      .multiprocessors = 4,
      .arguments = std::vector<ArgumentFacts>{
          {.name = "out", .kind = TypeKind::pointer, .size = 8, .bits = 256, .reach = {{256, 512}}},
          {.name = "in", .kind = TypeKind::pointer, .size = 8, .bits = 512, .reach = {{512, 768}}},
          {.name = "n", .kind = TypeKind::signed_integer, .size = 4, .bits = 64}}};
}

Space generous_space(const std::string& flags) {
  return {{"k", pins_for(parse_flags(flags, "test"), "k")},
          generous_launch(contains(flags, "-waves"))};
}

std::string key_of_build(const Recipe& recipe) { return build_key({}, recipe, "sm_90", {}); }

class EachAxis : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const auto found = std::ranges::find(space.dimensions(), &axis, &Dimension::axis);
    ASSERT_NE(found, space.dimensions().end()) << "generous_launch() must have this axis";
    values = found->values;
    ASSERT_GT(values.size(), 1U) << "generous_launch() must get an offer from this axis";
    for (std::size_t i = 0; i < values.size(); ++i) {
      points.emplace_back(space.baseline())[found - space.dimensions().begin()] =
          static_cast<std::uint16_t>(i);
    }
  }

  /// All that sets a variant apart: what is compiled, and how it is launched.
  static std::string essence(const Space& of, const Point& point) {
    return key_of_build(of.recipe(point)) +
           encode(of.candidate(point, of.launch_info().baseline).launch);
  }

 public:
  const Axis& axis = *find_axis(GetParam());
  Space space = generous_space(cat("-rest=baseline -", axis.name, "=auto"));
  std::vector<std::string> values;
  std::vector<Point> points;  ///< one for each value
};

TEST_P(EachAxis, HasANameOfItsOwnAndNamesOnlyAxesThatExist) {
  EXPECT_EQ(std::ranges::count(all_axes(), axis.name, &Axis::name), 1);
  EXPECT_NE(axis.takes, "");
  EXPECT_TRUE(axis.overrides.empty() || find_axis(axis.overrides) != nullptr);
  for (const auto& [name, value] : axis.implies) {
    ASSERT_NE(find_axis(name), nullptr) << name;
    EXPECT_EQ(find_axis(name)->parse(value), value);
  }
}

TEST_P(EachAxis, ReadsItsValuesAsItSpellsThem) {
  for (const std::string& value : values) {
    EXPECT_EQ(axis.parse(value), value);
  }
  EXPECT_EQ(axis.parse("?"), std::nullopt);
}

TEST_P(EachAxis, FlagsOfAVariantPinJustThatVariant) {
  for (const Point& point : points) {
    const Space pinned = generous_space(space.flags(point));
    EXPECT_EQ(pinned.size(), 1);
    EXPECT_THAT(pinned.warnings(), testing::IsEmpty());
    EXPECT_EQ(pinned.flags(pinned.forced()), space.flags(point));
    EXPECT_EQ(essence(pinned, pinned.forced()), essence(space, point)) << space.flags(point);
    EXPECT_EQ(pinned.variant(pinned.forced()).guard, space.variant(point).guard);
  }
}

TEST_P(EachAxis, EveryValueIsAnotherVariant) {
  std::set<std::string> variants;
  std::set<std::string> keys;
  for (const Point& point : points) {
    variants.insert(essence(space, point));
    keys.insert(key_of_build(space.recipe(point)));
  }
  EXPECT_EQ(variants.size(), points.size());
  EXPECT_EQ(keys.size(), axis.compiles() ? points.size() : 1);
}

TEST_P(EachAxis, ChangesWhatItsStageSays) {
  const Recipe plain = space.recipe(space.baseline());
  EXPECT_FALSE(plain.wrapper);
  EXPECT_TRUE(plain.passes.empty());
  for (const Point& point : std::span(points).subspan(1)) {
    const Recipe recipe = space.recipe(point);
    EXPECT_EQ(recipe.wrapper.has_value(), axis.stage == Stage::wrapper);
    EXPECT_EQ(!recipe.passes.empty(), axis.stage == Stage::passes);
    for (const PassStep& step : recipe.passes) {
      EXPECT_EQ(std::ranges::count(ptx::all_passes, step.name, &ptx::Pass::name), 1) << step.name;
    }
  }
}

// A pin of any other axis is part of the baseline, which has to serve every call of its size class.
TEST_P(EachAxis, GuardsArgumentsOrTheGridOnlyAsAnAssumption) {
  // These assume nothing of the arguments or the shape.
  const bool needs_guard =
      axis.effect == Effect::assumption &&
      !std::set<std::string_view>{"inline-div", "overlap", "zigzag"}.contains(axis.name);
  EXPECT_TRUE(space.variant(space.baseline()).guard.empty());
  for (const Point& point : std::span(points).subspan(1)) {
    const Guard guard = space.variant(point).guard;
    EXPECT_TRUE(needs_guard ? !guard.empty() : guard == Guard{.block = guard.block});
  }
}

TEST(Regrouping, PinThatTheGridIsTooLargeForIsIgnored) {
  for (const Shape& shape : {grid(1 << 24, 256), grid({1, 5000}, {2, 16})}) {
    const Space space =
        make_space(shape, "-rest=baseline -remap=256", *generous_launch(false).baseline);
    EXPECT_EQ(space.forced(), space.baseline());
    EXPECT_THAT(space.warnings(),
                testing::ElementsAre(testing::HasSubstr("-remap=256 is ignored")));
  }
}

TEST(Regrouping, ParametersThatGiveNoBlockAreNotAllowed) {
  LaunchInfo launch = generous_launch(false);
  launch.shape = grid(4000, 256).data();
  launch.shape_for = [](const ParameterValues& values) {
    return grid(4000, 256 / values["TILE"]).data();
  };
  Pinned pinned{
      "k", pins_for(parse_flags("-rest=baseline -remap=64 -coarsen=2 -DTILE=auto", "test"), "k")};
  pinned.declare({{"TILE", {1, 512}}});
  const Space space(pinned, launch);
  Point point = space.forced();
  EXPECT_TRUE(space.allows(point));
  point.back() = 1;
  EXPECT_FALSE(space.allows(point));
}

TEST(Regrouping, MoreThanFourNeighboursAreSearchedOnlyForNarrowAccesses) {
  const auto searched = [](bool has_narrow_accesses) {
    Build build = *generous_launch(false).baseline;
    build.traits.has_narrow_accesses = has_narrow_accesses;
    const Space space = make_space(threads(1 << 24), "-rest=baseline -coarsen=auto", build);
    return std::ranges::find(
               space.dimensions(), "coarsen",
               [](const Dimension& dimension) { return std::string(dimension.axis->name); })
        ->values;
  };
  EXPECT_THAT(searched(false), testing::ElementsAre("1", "4", "2", "8", "4v"));
  EXPECT_THAT(searched(true), testing::ElementsAre("1", "4", "2", "8", "4v", "8v", "16v"));
}

TEST(Regrouping, GridThatWavesBoundIsNotFolded) {
  const Space space = generous_space("-rest=baseline -waves=1 -fold-shape");
  EXPECT_EQ(space.variant(space.forced()).guard, Guard{.block = Dim(256)});
}

TEST(PointersInStructs, AreReadOnlyOnlyIfTheGuardSeesAllThatTheKernelReaches) {
  const std::vector<PointerUse> uses{{{0, 0}, true}, {{0, 8}, false}};
  const auto read_only = [](std::vector<PointerUse> used, bool leads_to_pointers) {
    LaunchInfo launch = generous_launch(false);
    Build build = *launch.baseline;
    build.traits.pointers = std::move(used);
    launch.baseline = std::make_shared<const Build>(build);
    launch.arguments = {{{.name = "s", .kind = TypeKind::record, .size = 16},
                         {.name = "p", .kind = TypeKind::signed_integer, .size = 8}}};
    launch.pointers = {{{0, 0}, "s+0", 256, {{256, 512}}},
                       {{0, 8}, "s+8", 512, {{512, 768}}, leads_to_pointers}};
    const Space space({"k", pins_for(parse_flags("-restrict", "test"), "k")}, launch);
    return space.variant(space.forced()).guard.pointers.read;
  };
  EXPECT_THAT(read_only(uses, false), testing::ElementsAre(PointerPlace{0, 8}));
  EXPECT_THAT(read_only(uses, true), testing::IsEmpty());
  EXPECT_THAT(read_only({uses[0], uses[1], {{1, 0}, false}}, false), testing::IsEmpty());
}

std::vector<std::string> axis_names() {
  std::vector<std::string> names;
  names.reserve(all_axes().size());
  for (const Axis* axis : all_axes()) {
    names.emplace_back(axis->name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(List, EachAxis, testing::ValuesIn(axis_names()), [](const auto& each) {
  std::string name = each.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace hone::test
