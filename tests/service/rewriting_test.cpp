#include "service/fixture.hpp"
#include "service/raw_driver.hpp"

// The axes that rewrite PTX, from the public API down to the driver.
namespace hone::test {
namespace {

class Rewriting : public LaunchTest {
 protected:
  struct Gain {
    float gain;
    int offset;
  };

  Rewriting() { settings.flags = search_only({}); }

  /// The report of a launch that is seen to add 1 to just `count` elements.
  static Report increment_by(const Kernel& increment, const Shape& shape, int count) {
    const Buffer<float> data(ramp(count + 9));
    for (int launches = 2; launches != 0; --launches) {
      increment.launch(shape, data, count + 9);
    }
    std::vector<float> expected = ramp(count + 9);
    std::ranges::copy(ramp(count, 3), expected.begin());
    EXPECT_EQ(data.read(), expected);
    return increment.tune(shape, data, count + 9);
  }

  /// Of the one stored choice.
  [[nodiscard]] std::string first_line() {
    return first_line_of(service().cache_entries().at(0).path);
  }
  static std::string first_line_of(const std::filesystem::path& file) {
    const std::string text = read_text(file);
    return text.substr(0, text.find('\n'));
  }
};

TEST_F(Rewriting, RegroupedThreadsServeEveryGridOfTheSizeClass) {
  for (int run = 0; run < 2; ++run) {
    restart();
    const Kernel increment = kernel("increment", {.flags = "-remap=64 -coarsen=4v"});
    for (const int blocks : {33, 50, 64}) {
      const Report report = increment_by(increment, grid(blocks, 20), 20 * blocks);
      EXPECT_EQ(report.winner.block, Dim(64));
      EXPECT_THAT(report.winner.flags, HasSubstr("-remap=64 -coarsen=4v"));
    }
  }
}

TEST_F(Rewriting, GraphNeverGetsAKernelWithAnotherParameter) {
  const Kernel increment = kernel("increment", {.flags = "-remap=64"});
  const Buffer<float> data(ramp(n));
  const OwnStream stream;
  const Shape shape = grid(50, 20).stream(stream.get());
  EXPECT_EQ(increment.tune(shape, data, n).winner.block, Dim(64));
  stream.begin_capture();
  const Report captured = increment.tune(shape, data, n);
  stream.end_capture();
  EXPECT_EQ(captured.winner.block, Dim(20));
}

TEST_F(Rewriting, LaunchesInEitherDirectionServeEveryGridOfTheSizeClass) {
  for (const char* flags : {"-zigzag", "-zigzag -remap=64 -coarsen=4v -overlap"}) {
    const Kernel increment = kernel("increment", {.flags = flags});
    for (const int blocks : {33, 50, 64}) {
      EXPECT_THAT(increment_by(increment, grid(blocks, 20), 20 * blocks).winner.flags,
                  HasSubstr("-zigzag=true"));
    }
  }
}

TEST_F(Rewriting, GraphNeverGetsADirection) {
  const Kernel increment = kernel("increment", {.flags = "-zigzag"});
  const Buffer<float> data(ramp(n));
  const OwnStream stream;
  const Shape shape = grid(50, 20).stream(stream.get());
  EXPECT_THAT(increment.tune(shape, data, n).winner.flags, HasSubstr("-zigzag=true"));
  stream.begin_capture();
  const Report captured = increment.tune(shape, data, n);
  stream.end_capture();
  EXPECT_THAT(captured.winner.flags, HasSubstr("-zigzag=false"));
}

TEST_F(Rewriting, FoldedGridIsGuarded) {
  const Kernel increment = kernel("increment", {.flags = "-fold-shape"});
  EXPECT_EQ(increment_by(increment, grid(50, 20), 1000).guard, "blockDim=20, gridDim=50");
  const Buffer<float> data(ramp(n + 20));
  increment.launch(grid(51, 20), data, n + 20);
  EXPECT_EQ(data.read(), ramp(n + 20, 2));
}

TEST_F(Rewriting, GridThatKeepsChangingIsNotFoldedAgain) {
  const Kernel increment = kernel("increment", {.flags = "-fold-shape"});
  const Buffer<float> data(ramp(n));
  increment.launch(grid(50, 20), data, n);
  int blocks = 0;
  EXPECT_TRUE(eventually([&] {
    for (int i = 0; i < 50; ++i) {
      increment.launch(grid(51 + ++blocks % 9, 20), data, n);
    }
    return increment.take_over() && choices().size() > 1;
  }));
  EXPECT_EQ(choices().back().guard, "blockDim=20");
}

TEST_F(Rewriting, MemberOfAStructIsFoldedAndGuarded) {
  const Kernel affine = kernel("affine", {.flags = "-fold=map+0,map+4"});
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  affine.launch(threads(n), out, in, n, Gain{2, -5});
  EXPECT_EQ(out.read(), ramp(n, -3, 2));
  EXPECT_EQ(only_choice().guard, "map+0=2, map+4=-5");
  EXPECT_NE(only_choice().winner.code, only_choice().general.code);
  affine.launch(threads(n), out, in, n, Gain{2, 7});
  EXPECT_EQ(out.read(), ramp(n, 9, 2));
  EXPECT_EQ(affine.tune(threads(n), out, in, n, Gain{2, 7}).guard, "map+0=2, map+4=7");
}

TEST_F(Rewriting, PointersInAStructAreQualifiedAndGuarded) {
  struct Operands {
    float* out;
    const float* in;
    float factor;
  };
  const Kernel scale = kernel("struct_scale", {.flags = "-restrict -align"});
  const Buffer<float> in(ramp(n + 1));
  const Buffer<float> out(n);
  const auto report_for = [&](float* to, const float* from) {
    scale.launch(threads(n), Operands{to, from, 2}, n);
    return scale.tune(threads(n), Operands{to, from, 2}, n);
  };
  const Report apart = report_for(out.data(), in.data());
  EXPECT_EQ(out.read(), ramp(n, 2, 2));
  EXPECT_THAT(apart.winner.flags,
              testing::HasSubstr("-restrict=arrays+8 -align=arrays+0,arrays+8"));
  EXPECT_EQ(apart.guard, "pointers apart, pointers aligned");
  EXPECT_NE(apart.winner.code, apart.general.code);
  EXPECT_EQ(first_line(), "hone cache 2");

  EXPECT_EQ(report_for(out.data(), out.data()).guard, "pointers aligned");
  EXPECT_EQ(out.read(), ramp(n, 4, 4));
  EXPECT_THAT(report_for(out.data(), in.data() + 1).winner.flags,
              testing::HasSubstr("-align=arrays+0 "));
  EXPECT_EQ(out.read(), ramp(n, 4, 2));
}

TEST_F(Rewriting, MemberThatKeepsChangingIsLeftOut) {
  const Kernel affine = kernel("affine", {.flags = "-fold=all"});
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  int step = 0;
  affine.launch(threads(n), out, in, n, Gain{2, step});
  EXPECT_TRUE(eventually([&] {
    for (int i = 0; i < 50; ++i) {
      affine.launch(threads(n), out, in, n, Gain{2, ++step});
    }
    return affine.take_over() && choices().size() > 1;
  }));
  EXPECT_EQ(choices().back().guard, "n=1000, map+0=2");
  affine.launch(threads(n), out, in, n, Gain{2, 1});
  EXPECT_EQ(out.read(), ramp(n, 3, 2));
}

// A reader of format 1 would skip a part of the guard, or launch with too few arguments.
TEST_F(Rewriting, ChoicesThatAnOlderHoneWouldMisreadAreOfFormat2) {
  const std::string file = directory.path() / "export";
  const Buffer<float> data(ramp(n));
  for (const auto& [flags, format] : {std::pair("-fold=n -block-order=2", "1"),
                                      {"-fold=map+4", "2"},
                                      {"-remap=64", "2"},
                                      {"-zigzag", "2"},
                                      {"-fold-shape", "2"}}) {
    restart();
    (void)service().clear_cache();
    const std::string winner = kernel("affine", {.flags = flags})
                                   .tune(grid(50, 20), data, data, n, Gain{1, 0})
                                   .winner.code;
    EXPECT_EQ(first_line(), std::string("hone cache ") + format) << flags;
    (void)service().export_cache(file);
    EXPECT_EQ(first_line_of(file), std::string("hone export ") + format) << flags;

    (void)service().clear_cache();
    (void)service().import_cache(file);
    const Report again =
        kernel("affine", {.flags = flags}).tune(grid(50, 20), data, data, n, Gain{1, 0});
    EXPECT_EQ(again.winner.code, winner);
    EXPECT_EQ(service().cache_entries().size(), 1U);
  }
}

TEST_F(Rewriting, OverlappingLaunchesSeeWhatThoseBeforeWrote) {
  const Kernel increment = kernel("increment", {.flags = "-overlap"});
  const Buffer<float> data(ramp(n));
  for (int i = 0; i < 200; ++i) {
    increment.launch(threads(n), data, n);
  }
  EXPECT_EQ(data.read(), ramp(n, 201));
}

}  // namespace
}  // namespace hone::test
