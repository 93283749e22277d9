#include <sched.h>

#include <thread>

#include "reliability/fixture.hpp"

namespace hone::test {
namespace {

/// Keeps one core busy until it ends.
std::jthread occupy(int core) {
  return std::jthread([core](const std::stop_token& stop) {
    cpu_set_t cores{};
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    while (!stop.stop_requested()) {
    }
  });
}

class BusyCpu : public ReliabilityTest {
 protected:
  Report tune() {
    const Buffer<float> data(ramp(n));
    return kernel("increment").tune(threads(n), data, n);
  }
};

TEST_F(BusyCpu, VariantIsNotBlamedForAWorkerThatGetsNoCpu) {
  const ScopedVariable working("STANDIN_RULES", "increment: worker block=512 -> spin=0.5");
  const int core = sched_getcpu();
  const ScopedVariable worker(
      "HONE_WORKER", directory.write_script(
                         "worker", "[ $1 = trial ] && slow='nice -n 19 taskset -c " +
                                       std::to_string(core) + "'; exec $slow '" +
                                       build_path("lib/hone/hone-worker").string() + "' \"$@\""));
  std::optional<std::jthread> rival;
  settings.on_progress = [&](const Progress& /*progress*/) {
    if (!rival) {
      rival = occupy(core);
    }
  };
  const Report starved = tune();
  rival.value().request_stop();
  EXPECT_EQ(starved.outcome, Outcome::untuned) << to_table(starved);
  EXPECT_THAT(starved.reason, HasSubstr("too little of the CPU"));
  EXPECT_TRUE(service().cache_entries().empty());

  const ScopedVariable fast("STANDIN_RULES", "increment: block=512 -> time*0.5");
  EXPECT_EQ(tune().winner.block, Dim(512));
}

TEST_F(BusyCpu, WorkerThatSpinsBesideAHangingVariantIsNotTakenForStarved) {
  const ScopedVariable rules("STANDIN_RULES", "increment: worker block=512 -> spin=10");
  EXPECT_EQ(trial_with(tune(), "-block=512").status, Status::timed_out);
}

}  // namespace
}  // namespace hone::test
