#include "trial/layout.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

#include "trial/lanes.hpp"

namespace hone {
namespace {

using ::testing::ElementsAre;
using Element = std::vector<hone::Run>;

constexpr std::uint64_t page = 256;

Element floats(std::uint64_t count = 1) { return {{0, count, TypeKind::floating, 4}}; }
Element doubles() { return {{0, 1, TypeKind::floating, 8}}; }
/// struct { float position[3]; int id; }
Element particle() { return {{0, 3, TypeKind::floating, 4}, {12, 1, TypeKind::signed_integer, 4}}; }
/// A packed struct { char tag; float value; }
Element packed() { return {{0, 1, TypeKind::signed_integer, 1}, {1, 1, TypeKind::floating, 4}}; }

/// Such as "256-272 a/4": the range, the label's first word and the size of an element.
std::vector<std::string> views_of(const Reachable& reachable) {
  std::vector<std::string> texts;
  for (const View& view : lay_out(reachable, page).views) {
    texts.push_back(std::to_string(view.extent.address) + '-' + std::to_string(view.extent.end()) +
                    ' ' + view.label.substr(0, view.label.find(' ')) + '/' +
                    (view.ignored ? "ignored" : std::to_string(size_of(view.element))));
  }
  return texts;
}

TEST(Layout, OverlappingExtentsMergeAndNeighboursStayApart) {
  EXPECT_THAT(merged({{30, 10}, {0, 20}, {50, 0}, {10, 20}, {12, 2}}),
              ElementsAre(Extent{0, 30}, Extent{30, 10}));
}

TEST(Layout, SegmentsAreWholePagesThatLieBackToBackInTheSnapshot) {
  const Layout layout = lay_out({.extents = {{2000, 8}, {300, 10}, {520, 10}}}, page);
  EXPECT_THAT(layout.segments, ElementsAre(Extent{256, 512}, Extent{1792, 256}));
  EXPECT_EQ(layout.bytes(), 768U);
  EXPECT_EQ(layout.offset_of(2000), 512U + 208);
}

TEST(Layout, PointerSpeaksForTheMemoryUpToTheNextAndTheFirstForItsHalo) {
  EXPECT_THAT(views_of({{{256, 128}}, {{272, floats(4), "a"}, {320, doubles(), "b"}}}),
              ElementsAre("256-320 a/4", "320-384 b/8", "384-512 memory/0"));
}

TEST(Layout, PartsOfElementsArePlainBytes) {
  EXPECT_THAT(views_of({{{256, 256}}, {{260, particle(), "a"}}}),
              ElementsAre("256-260 a/0", "260-500 a/16", "500-512 a/0"));
}

TEST(Layout, OneAddressUnderTwoTypesIsComparedAsBytes) {
  EXPECT_THAT(views_of({{{256, 256}}, {{256, floats(), "a"}, {256, doubles(), "b"}}}),
              ElementsAre("256-512 a/1"));
}

TEST(Layout, ScratchIsCutOutOfItsArray) {
  EXPECT_THAT(views_of({{{256, 256}}, {{256, floats(), "a"}}, {{300, 100}}}),
              ElementsAre("256-300 a/4", "300-400 a/ignored", "400-512 a/4"));
}

TEST(Lanes, EachRunOfAStructGetsItsOwnFormat) {
  const std::vector<Lane> lanes = lanes_of({{256, 64}, particle()});
  ASSERT_EQ(lanes.size(), 2U);
  EXPECT_EQ(lanes[0].format, Format::float32);
  EXPECT_EQ(place(lanes[0], 256, 1024, 64).count, 12U);
  const Lane ids = place(lanes[1], 256, 1024, 64);
  EXPECT_EQ(ids.format, Format::bits32);
  EXPECT_THAT((std::array{ids.actual, ids.expected, ids.count, ids.stride}),
              ElementsAre(268, 1036, 4, 16));
}

TEST(Lanes, PlainBytesUseTheWidestWordThatFits) {
  EXPECT_EQ(lanes_of({{256, 64}})[0].format, Format::bits64);
  EXPECT_EQ(lanes_of({{260, 64}})[0].format, Format::bits32);
  EXPECT_EQ(lanes_of({{256, 63}})[0].format, Format::bits8);
}

TEST(Lanes, ToleranceScalesWithTheFormat) {
  EXPECT_EQ(tolerance_for(Format::float32, 1e-5), 1e-5);
  EXPECT_EQ(tolerance_for(Format::float64, 1e-5), 1e-5 * 0x1p-29);
  EXPECT_EQ(tolerance_for(Format::float16, 1e-5), 0x1p-9);
  EXPECT_EQ(tolerance_for(Format::bfloat16, 0), 0);
  EXPECT_EQ(tolerance_for(Format::bits32, 0.5), 0);
}

constexpr std::uint64_t random_space = 16 * page;

Reachable random_reachable(std::mt19937& random) {
  const std::array elements{Element{}, floats(), floats(4), doubles(), particle(), packed()};
  Reachable reachable;
  for (auto count = 1 + random() % 6; count != 0; --count) {
    const std::uint64_t alignment = 1U << random() % 5;
    const auto below = [&](std::uint64_t end) { return random() % end / alignment * alignment; };
    const Extent extent{below(random_space - 3 * page), alignment + below(2 * page)};
    reachable.extents.push_back(extent);
    for (auto pointers = random() % 3; pointers != 0; --pointers) {
      reachable.anchors.push_back({extent.address + below(extent.bytes),
                                   elements.at(random() % elements.size()),
                                   std::to_string(random() % 2)});
    }
    if (random() % 3 == 0) {
      const std::uint64_t offset = below(extent.bytes);
      reachable.ignored.push_back({extent.address + offset, below(extent.bytes - offset)});
    }
  }
  return reachable;
}

bool any_holds(const std::vector<Extent>& extents, std::uint64_t address) {
  return std::ranges::any_of(extents, [&](const Extent& extent) { return extent.holds(address); });
}

/// Counts each byte that the verifying kernels would load.
void count_loads(const View& view, std::vector<int>& loads) {
  constexpr std::array<std::uint64_t, 8> widths{1, 2, 4, 8, 2, 2, 4, 8};
  for (const Lane& unplaced : lanes_of(view)) {
    const Lane lane = place(unplaced, view.extent.address, 0, view.extent.bytes);
    const std::uint64_t width = widths.at(lane.format);
    for (std::uint64_t i = 0; i < lane.count; ++i) {
      const std::uint64_t at = lane.actual + i / lane.run * lane.stride + i % lane.run * width;
      ASSERT_EQ(at % width, 0U) << "a misaligned load";
      for (std::uint64_t byte = at; byte < at + width; ++byte) {
        ++loads.at(byte);
      }
    }
  }
}

TEST(Layout, ViewsTileTheSegmentsAndTheirLanesLoadEveryByteOnce) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Reachable reachable = random_reachable(random);
    const Layout layout = lay_out(reachable, page);
    std::vector<int> loads(random_space);
    std::vector<Extent> ignored;
    std::uint64_t covered = 0;
    for (const View& view : layout.views) {
      ASSERT_EQ(layout.offset_of(view.extent.address), covered);
      covered += view.extent.bytes;
      count_loads(view, loads);
      ignored.push_back(view.ignored ? view.extent : Extent{});
    }
    ASSERT_EQ(covered, layout.bytes());
    for (std::uint64_t at = 0; at < random_space; ++at) {
      ASSERT_EQ(loads[at], any_holds(layout.segments, at) ? 1 : 0) << at;
      ASSERT_TRUE(loads[at] == 1 || !any_holds(reachable.extents, at)) << at;
      ASSERT_EQ(any_holds(ignored, at), any_holds(reachable.ignored, at)) << at;
    }
  }
}

}  // namespace
}  // namespace hone
