#include "common/new_process.hpp"
#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

class Devices : public ReliabilityTest {
 protected:
  void enter(int device) {
    (void)service().diagnose();  // starts the driver
    void* context = nullptr;
    call_driver("cuCtxCreate", &context, 0U, device);
  }

  Report launch(const Kernel& increment) {
    const Buffer<float> data(ramp(n));
    increment.launch(threads(n), data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
    return choices().back();
  }

 private:
  ScopedVariable count_{"STANDIN_DEVICES", "3"};
  ScopedVariable visible_{"CUDA_VISIBLE_DEVICES", "0,1,2"};
};

TEST_F(Devices, EachModelIsTunedOnce) {
  expect_in_new_process([&] {
    const Kernel increment = kernel("increment");
    for (const int device : {0, 1, 2}) {
      enter(device);
      EXPECT_EQ(launch(increment).outcome, device < 2 ? Outcome::tuned : Outcome::cached);
    }
  });
}

TEST_F(Devices, WorkerFindsTheGpuThoughTheVisibleOnesChange) {
  expect_in_new_process([&] {
    const ScopedVariable at_start("CUDA_VISIBLE_DEVICES", "1,0");
    enter(0);
    const ScopedVariable later("CUDA_VISIBLE_DEVICES", "2");
    const Report report = launch(kernel("increment"));
    EXPECT_EQ(report.device, "hone stand-in B");
    EXPECT_EQ(report.outcome, Outcome::tuned);
  });
}

TEST_F(Devices, AnotherGpusMemoryRunsTheBaseline) {
  expect_in_new_process([&] {
    enter(1);
    const Buffer<float> theirs(ramp(n));
    enter(0);
    kernel("increment").launch(threads(n), theirs, n);
    EXPECT_EQ(theirs.read(), ramp(n, 2));
    EXPECT_THAT(only_choice().reason, HasSubstr("another GPU's memory"));
  });
}

}  // namespace
}  // namespace hone::test
