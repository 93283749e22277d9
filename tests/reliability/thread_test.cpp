#include <algorithm>
#include <atomic>
#include <latch>
#include <thread>

#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

class Threads : public ReliabilityTest {
 protected:
  /// Starts them together.
  static void on_threads(int count, const std::function<void(int)>& work) {
    std::latch start(count);
    std::vector<std::jthread> all;
    all.reserve(count);
    for (int i = 0; i < count; ++i) {
      all.emplace_back([&, i] {
        start.arrive_and_wait();
        EXPECT_NO_THROW(work(i));
      });
    }
  }

  static void increment_often(const Kernel& increment, int size, int times) {
    const Buffer<float> data(ramp(size));
    for (int i = 0; i < times; ++i) {
      increment.launch(threads(size), data, size);
    }
    EXPECT_EQ(data.read(), ramp(size, static_cast<float>(1 + times)));
  }

  [[nodiscard]] auto tunings() const {
    return std::ranges::count(choices(), Outcome::tuned, &Report::outcome);
  }
};

TEST_F(Threads, ManyOnOneProgramTuneEachClassOnce) {
  const Program shared = program("increment");
  on_threads(
      16, [&](int i) { increment_often(shared.kernel("increment"), i % 2 == 0 ? n : 3 * n, 50); });
  EXPECT_EQ(choices().size(), 2U);
  EXPECT_EQ(tunings(), 2);
}

TEST_F(Threads, ManyInTheBackgroundTuneOnce) {
  settings.mode = Mode::background;
  const Kernel increment = kernel("increment");
  on_threads(8, [&](int /*i*/) {
    do {
      increment_often(increment, n, 20);
      (void)increment.take_over();
    } while (service().cache_entries().empty());
    (void)increment.tune(threads(n), Buffer<float>(n), n);
  });
  EXPECT_EQ(tunings(), 1);
}

TEST_F(Threads, RetuneAndNewValuesRaceWithLaunches) {
  settings.flags = "-rest=baseline -block=auto -fold=a";
  const Kernel scale = kernel("scale");
  on_threads(4, [&](int i) {
    const Buffer<float> data(ramp(n));
    const float factor = i == 3 ? 2 : -1;
    for (int launch = 0; launch < 100; ++launch) {
      scale.launch(threads(n), data, data, factor, n);
      if (i == 0 && launch % 50 == 25) {
        scale.retune();
      }
    }
    const float product = i == 3 ? 0x1p100F : 1;
    EXPECT_EQ(data.read(), ramp(n, product, product));
  });
  EXPECT_GE(tunings(), 3);
}

TEST_F(Threads, GlobalsAreSetWhileOthersLaunch) {
  const Program counted = program("counted_scale");
  const Kernel scale = counted.kernel("counted_scale");
  on_threads(4, [&](int /*i*/) {
    const Buffer<float> in(ramp(n));
    const Buffer<float> out(n);
    for (int launch = 0; launch < 25; ++launch) {
      const float factor = 3;
      counted.set_global("factor", &factor, sizeof factor);
      scale.launch(threads(n), out, in, n);
    }
    EXPECT_EQ(out.read(), ramp(n, 3, 3));
  });
  unsigned launches = 0;
  counted.get_global("launches", &launches, sizeof launches);
  EXPECT_EQ(launches, 100U);
}

TEST_F(Threads, TuningDoesNotSpoilACaptureOnAnother) {
  for (const Mode mode : {Mode::retune, Mode::background}) {
    settings.mode = mode;
    restart();
    service().clear_cache();
    const Buffer<float> data(ramp(n));
    const Kernel increment = kernel("increment");
    const OwnStream capturing;
    const OwnStream other;
    capturing.begin_capture();
    on_threads(1, [&](int /*i*/) {
      EXPECT_TRUE(eventually([&] {
        return increment.launch(threads(n).stream(other.get()), data, n), tunings() == 1;
      }));
    });
    EXPECT_NO_THROW(capturing.end_capture());
  }
}

}  // namespace
}  // namespace hone::test
