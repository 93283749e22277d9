#include <gmock/gmock.h>

#include "hone/error.hpp"
#include "space/launches.hpp"

namespace hone::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> values(const Space& space, std::string_view axis) {
  for (const Dimension& dimension : space.dimensions()) {
    if (dimension.axis->name == axis) {
      return dimension.values;
    }
  }
  return {};
}

std::string baseline_block(const Shape& shape, const Build& build = plain_build()) {
  return values(make_space(shape, "", build), "block").front();
}

Build cooperating() {
  Build build = plain_build();
  build.traits.cooperates = true;
  return build;
}

TEST(Space, BaselineBlocksHave256Threads) {
  EXPECT_EQ(baseline_block(threads(5000)), "256");
  EXPECT_EQ(baseline_block(threads(500, 500)), "32x8");
  EXPECT_EQ(baseline_block(threads(100, 100, 100)), "32x4x2");
}

TEST(Space, BaselineBlockIsTheNearestThatCanLaunch) {
  Build bounded = plain_build();
  bounded.traits.max_threads = 96;
  EXPECT_EQ(baseline_block(threads(5000), bounded), "64");
  EXPECT_EQ(baseline_block(threads(5000).block_limits(512, 1024)), "512");
  EXPECT_EQ(baseline_block(threads(5000).shared_bytes_per_thread(1024)), "128");
  // At 32x8 this would take more than 65535 blocks in y.
  EXPECT_EQ(baseline_block(threads(64, 1'000'000)), "8x32");
}

TEST(Space, NoBlockSpansADimensionOfOneThread) {
  EXPECT_THAT(values(make_space(threads(5000, 1, 1)), "block"), Each(Not(HasSubstr("x"))));
  EXPECT_THAT(values(make_space(threads(5000), "-block=32x8"), "block"), ElementsAre("256"));
  EXPECT_EQ(baseline_block(threads(1, 5000)), "1x256");
}

TEST(Space, ACooperatingKernelKeepsItsBlockUnlessGivenLimits) {
  EXPECT_THAT(values(make_space(threads(5000), "", cooperating()), "block"), ElementsAre("256"));
  EXPECT_THAT(values(make_space(threads(5000).block_limits(64, 256), "", cooperating()), "block"),
              ElementsAre("256", "64", "128"));
}

TEST(Space, APinCannotChangeABlockThatTheKernelMayDependOn) {
  const Space shared = make_space(threads(5000), "-block=512", cooperating());
  EXPECT_THAT(values(shared, "block"), ElementsAre("256"));
  EXPECT_THAT(shared.warnings(), ElementsAre(HasSubstr("-block=512 is ignored")));
  const Space fixed = make_space(grid(10, 128), "-block=512");
  EXPECT_EQ(fixed.geometry(fixed.baseline(), plain_build()).block, Dim(128));
  EXPECT_EQ(fixed.warnings().size(), 1);
  EXPECT_THAT(make_space(threads(5000), "-block=256", cooperating()).warnings(), IsEmpty());
}

TEST(Space, CapsGoUpwardAsWellAsDownward) {
  EXPECT_THAT(values(make_space(threads(5000)), "maxrregcount"),
              ElementsAre("none", "255", "128", "80", "64", "48", "40", "32"));
}

TEST(Space, ExactLeavesNoMathsToChoose) {
  const Space space = make_space(threads(5000), "-fmad=auto", plain_build(), exact);
  for (const char* axis : {"ftz", "prec-div", "prec-sqrt", "fmad"}) {
    EXPECT_EQ(values(space, axis).size(), 1) << axis;
  }
}

TEST(Space, FmadIsAnAxisOnlyOnRequest) {
  EXPECT_THAT(values(make_space(threads(5000)), "fmad"), IsEmpty());
  EXPECT_THAT(values(make_space(threads(5000), "-fmad=auto"), "fmad"),
              ElementsAre("true", "false"));
}

TEST(Space, DivisionThatFeedsAnIntegerStaysPrecise) {
  Build build = plain_build();
  build.traits.quotient_becomes_integer = true;
  const Space space = make_space(threads(5000), "", build);
  EXPECT_THAT(values(space, "prec-div"), ElementsAre("true"));
  EXPECT_THAT(values(space, "prec-sqrt"), ElementsAre("true", "false"));
  EXPECT_THAT(space.notes(), Contains(HasSubstr("rounded to an integer")));
}

TEST(Space, AProgramWithStateTunesOnlyItsLaunch) {
  Build build = plain_build();
  build.globals = {{.name = "count", .written = true}};
  const Space space = make_space(threads(5000), "", build);
  EXPECT_EQ(space.size(), values(space, "block").size());
}

TEST(Space, TheFlagsOfAnyVariantPinJustThatVariant) {
  const Shape shape = threads(300, 300);
  const Space space = make_space(shape, "-fmad=auto '-DNAME=a b'");
  Point point = space.baseline();
  for (std::size_t step = 0; step < 100; ++step) {
    for (std::size_t d = 0; d < point.size(); ++d) {
      point[d] =
          static_cast<std::uint16_t>((step >> d ^ step) % space.dimensions()[d].values.size());
    }
    const Space pinned = make_space(shape, "k: " + space.flags(point));
    ASSERT_EQ(pinned.size(), 1);
    EXPECT_EQ(pinned.recipe(pinned.baseline()).options, space.recipe(point).options);
    EXPECT_EQ(pinned.variant(pinned.baseline()).launch.block, space.variant(point).launch.block);
  }
}

TEST(Space, ABaselineThatCannotLaunchIsAnError) {
  Build hungry = plain_build();
  hungry.resources.registers = 128;
  EXPECT_THROW(make_space(grid(10, 1024), "", hungry), ArgumentError);
}

}  // namespace
}  // namespace hone::test
