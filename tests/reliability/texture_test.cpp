#include "reliability/fixture.hpp"
#include "reliability/textures.hpp"

namespace hone::test {
namespace {

class Textures : public ReliabilityTest {
 protected:
  /// Launches add_texels, and expects the effect of one launch.
  void add_texels() {
    constexpr int width = 37;
    constexpr int height = 29;
    constexpr int count = width * height;
    const Buffer<int> line(counting(count));
    const auto shape = array_shape(width, height, 0, CUDA_ARRAY3D_SURFACE_LDST);
    const CUDA_RESOURCE_DESC sums = new_array(shape);
    struct Sources {
      CUtexObject line;
      CUtexObject image;
    } from{};
    // The handles come in another order than the arguments, with others between them.
    (void)new_texture(sums);
    from.image = new_texture(new_array(array_shape(width, height)));
    const CUsurfObject surface = new_surface(sums);
    (void)new_surface(sums);
    from.line = new_texture(linear_resource(line.data(), count));

    kernel("add_texels")
        .launch(threads(count).block_limits(32, 1024), surface, from, width, height);
    std::vector<int> doubled = counting(count);
    std::ranges::for_each(doubled, [](int& value) { value *= 2; });
    EXPECT_EQ(read_array(sums.res.array.hArray, shape), doubled);
  }
};

TEST_F(Textures, TrialsReadThemAndAreCheckedOnTheirSurface) {
  add_texels();
  const Report report = only_choice();
  ASSERT_EQ(count_trials(report, Status::ok), 5) << report.reason;
  EXPECT_THAT(trial_with(report, "-block=128").note, HasSubstr("a surface in argument 1 (sums)"));
}

TEST_F(Textures, NumberInATableLeadsOnlyToMemoryThatIsKnownToExist) {
  const Buffer<int> line(counting(n));
  const CUtexObject live = new_texture(linear_resource(line.data(), n));
  const auto choice_beside = [&](CUtexObject other) {
    settings.mode = Mode::retune;
    restart();
    const Buffer<int> out(n);
    kernel("fetch_listed")
        .launch(threads(n), out, Buffer<CUtexObject>(std::vector{other, live, 60000ULL}), n);
    EXPECT_EQ(out.read(), counting(n));
    return only_choice();
  };
  const CUtexObject stale = new_texture(linear_resource(Buffer<int>(1 << 22).data(), n));
  EXPECT_EQ(count_trials(choice_beside(stale), Status::ok), 6);
  EXPECT_THAT(choice_beside(new_texture(new_array(array_shape(8, 8)))).reason,
              HasSubstr("may name a texture's array"));
}

TEST_F(Textures, WithoutIsolationTheBaselineRuns) {
  settings.isolation = Isolation::none;
  add_texels();
  EXPECT_THAT(only_choice().reason, HasSubstr("uses textures or surfaces"));
}

}  // namespace
}  // namespace hone::test
