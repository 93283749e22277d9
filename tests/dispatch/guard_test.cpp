#include <gmock/gmock.h>

#include "compile/fixture.hpp"
#include "cuda/device.hpp"
#include "cuda/driver_fixture.hpp"
#include "dispatch/shortcut.hpp"
#include "service/neighbours.hpp"

// A first launch asks the Plan, and the ones that repeat it ask a Shortcut. Both must agree.
namespace hone::test {
namespace {

class Guards : public DriverTest {
 protected:
  static constexpr int count = 1024;

  /// Of scale(out, in, a, n).
  struct ScaleCall {
    Shape shape = grid(4, 256);
    CUdeviceptr out = 0;
    CUdeviceptr in = 0;
    float a = 2;
    int n = count / 2;

    [[nodiscard]] std::array<Argument, 4> given() const {
      return {reinterpret_cast<float*>(out), reinterpret_cast<float*>(in), a, n};
    }
    [[nodiscard]] std::array<void*, 4> bound() { return {&out, &in, &a, &n}; }
  };

  /// Loads a choice with that specialisation, and gives a call that the Shortcut is made of.
  ScaleCall specialise(const Guard& guard, const LaunchRule& rule = {.block = 256}) {
    const std::string text = test_kernel_source("scale");
    const Build build = hone::compile(nvrtc(), text_source(text), {"scale"},
                                      "sm_" + std::to_string(device_architecture()));
    modules_.emplace(cuda::enter_context());
    settled_ = &plan_.emplace(Choice{.general = {build, {.block = 256}},
                                     .specialisations = {{.variant = {build, rule, {}, guard}}}},
                              *modules_);
    const ScaleCall call{.out = on_device(Floats(count)), .in = on_device(Floats(count, 1))};
    with_request(call, [&](const Request& request) {
      shortcut_ = Shortcut::make(settled_, *plan_, plan_->select(request), request,
                                 signature_of(text, "scale"));
    });
    return call;
  }

  Plan::Selection selection_for(const ScaleCall& call) {
    Plan::Selection selection;
    with_request(call, [&](const Request& request) { selection = plan_->select(request); });
    return selection;
  }

  /// Whether the call gets the specialisation. If so, it is launched.
  bool holds_on_both_paths(const ScaleCall& call) {
    const bool holds = selection_for(call).route == 0;
    EXPECT_EQ(shortcut_ && shortcut_->launch(call.shape.data(), call.given()), holds);
    ok(cu().stream_synchronize(nullptr));
    return holds;
  }

 private:
  static void with_request(ScaleCall call, const std::function<void(const Request&)>& use) {
    const auto given = call.given();
    auto bound = call.bound();
    use({call.shape, call.shape.data(), {}, {given, bound.data()}});
  }

  std::optional<Modules> modules_;
  std::optional<Plan> plan_;
  std::atomic<const Plan*> settled_ = nullptr;
  std::unique_ptr<const Shortcut> shortcut_;
};

TEST_F(Guards, FoldedValueMustBeTheSame) {
  ScaleCall call = specialise({.values = {{2, 4, std::bit_cast<std::uint32_t>(2.0F)}}});
  call.n = -1;
  EXPECT_TRUE(holds_on_both_paths(call));
  call.a = -2;
  EXPECT_FALSE(holds_on_both_paths(call));
}

TEST_F(Guards, AlignedPointerMustBeAligned) {
  ScaleCall call = specialise({.aligned = {1}});
  call.in += assumed_alignment;
  call.out += sizeof(float);
  EXPECT_TRUE(holds_on_both_paths(call));
  call.in += sizeof(float);
  EXPECT_FALSE(holds_on_both_paths(call));
}

TEST_F(Guards, RestrictedPointersMustNotShareAnAllocation) {
  ScaleCall call = specialise({.no_alias = {{0, 1}}});
  EXPECT_TRUE(holds_on_both_paths(call));
  call.in = call.out + sizeof(float);
  EXPECT_FALSE(holds_on_both_paths(call));
}

TEST_F(Guards, PointerAtTheEndOfItsRivalNeedsOffsetsThatAreNotNegative) {
  ScaleCall call = specialise({.no_alias = {{0, 1}}, .pointers = {.signs = {{3, 3}}}});
  const Neighbours<float> arrays(count);
  call.out = reinterpret_cast<CUdeviceptr>(arrays.first());
  call.in = reinterpret_cast<CUdeviceptr>(arrays.first() + count + 1);
  call.n = -1;
  EXPECT_TRUE(holds_on_both_paths(call));
  call.in -= sizeof(float);
  EXPECT_FALSE(holds_on_both_paths(call));
  call.n = 1;
  EXPECT_TRUE(holds_on_both_paths(call));
}

TEST_F(Guards, LongGuardIsCheckedToItsEnd) {
  Guard guard{.aligned = std::vector<Position>(20, 0)};
  guard.aligned.push_back(1);
  ScaleCall call = specialise(guard);
  EXPECT_TRUE(holds_on_both_paths(call));
  call.in += sizeof(float);
  EXPECT_FALSE(holds_on_both_paths(call));
}

TEST_F(Guards, AssumedGridMustBeTheSame) {
  ScaleCall call = specialise({.grid = Dim(4)});
  EXPECT_TRUE(holds_on_both_paths(call));
  call.shape = grid(3, 256);
  EXPECT_FALSE(holds_on_both_paths(call));
}

TEST_F(Guards, TiledVariantIsLaunchedInItsOwnGrid) {
  // The code is the plain one, which does half of such a tile. So the output shows the launch.
  ScaleCall call = specialise({.block = Dim(256)}, {.block = 256, .tiling = Tiling{64, 128, 4}});
  call.n = count;
  EXPECT_EQ(selection_for(call).geometry.grid, Dim(8));
  EXPECT_TRUE(holds_on_both_paths(call));
  EXPECT_EQ(std::ranges::count(download(call.out, count), 2.0F), count / 2);
}

}  // namespace
}  // namespace hone::test
