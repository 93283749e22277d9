#include "cuda/driver_fixture.hpp"
#include "cuda/module.hpp"
#include "ptx/fixture.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

class PassesOnGpu : public DriverTest {
 protected:
  /// What the first `count` threads of one block note.
  std::vector<int> shapes_seen(const Build& build, const Dim& block, std::size_t count) {
    const cuda::Module module(build);
    CUdeviceptr out = on_device(Floats(1024));
    std::array<void*, 1> arguments{&out};
    ok(cuda::launch(cu(), module.function(build.symbol), {Dim(1), block}, nullptr,
                    arguments.data()));
    return download<int>(out, count);
  }

  static Build build_with(const std::vector<PassStep>& passes) {
    return build_through_ptx(shape_source, {.kernel = "k", .passes = passes},
                             cat("sm_", device_architecture()));
  }
};

TEST_F(PassesOnGpu, FoldedBlockGivesThePlainResult) {
  const Dim block(8, 4, 2);
  EXPECT_EQ(shapes_seen(build_with({}), block, 64), std::vector(64, 80402));
  EXPECT_EQ(shapes_seen(build_with({folded(8, 4, 2)}), block, 64), std::vector(64, 80402));
}

TEST_F(PassesOnGpu, FoldedKernelNoLongerReadsTheLaunchsBlock) {
  EXPECT_EQ(shapes_seen(build_with({folded(8, 4, 2)}), Dim(4), 4), std::vector(4, 80402));
}

}  // namespace
}  // namespace hone::test
